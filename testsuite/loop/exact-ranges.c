/* Each array lies between two forbidden pages, so a range that is one element too long crashes.  A range that is too
   short changes the output, and a run that falls back on the pool changes the count of kernels.  */
/* { dg-spar-compare gpu threads } */
/* { dg-spar-kernels 21 21 } */
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static int *fenced(int n) {
    long page = sysconf(_SC_PAGESIZE);
    char *all = mmap(NULL, n * sizeof(int) + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    mprotect(all + page, n * sizeof(int), PROT_READ | PROT_WRITE);
    int *array = (int *)(all + page);
    for (int i = 0; i < n; i++) array[i] = i * 37 % 101;
    return array;
}

static int clamp(int v, int low, int high) { return v < low ? low : v > high ? high : v; }
static int inside(int x, int y, int w, int h) { return x >= 0 && y >= 0 && x < w && y < h; }

#define GPU __attribute__((spar_stage("gpu"))) static void
#define GPU2 __attribute__((spar_stage("gpu, collapse(2)"))) static void
#define EACH_PIXEL                                                                                                     \
    for (int y = 0; y < h; y++)                                                                                        \
        for (int x = 0; x < w; x++)

GPU guarded(int w, int h, const int *in, int *out) {
    for (int i = 0; i < w * h; i++) out[i] = (i > 0 ? in[i - 1] : 0) + (i + 1 < w * h ? in[i + 1] : 0);
}

GPU2 border(int w, int h, const int *in, int *out) {
    EACH_PIXEL {
        if (x == 0 || y == 0 || x == w - 1 || y == h - 1) continue;
        out[y * w + x] = in[(y - 1) * w + x - 1] + in[(y + 1) * w + x + 1];
    }
}

GPU2 window(int w, int h, const int *in, int *out) {
    EACH_PIXEL
    for (int dy = -2; dy <= 2; dy++)
        for (int dx = -2; dx <= 2; dx++)
            if (inside(x + dx, y + dy, w, h)) out[y * w + x] += in[y * w + dy * w + x + dx];
}

GPU2 clamped(int w, int h, const int *in, int *out) {
    EACH_PIXEL
    for (int d = -3; d <= 3; d++) out[y * w + x] += in[clamp(y + d, 0, h - 1) * w + clamp(x - d, 0, w - 1)];
}

GPU2 periodic(int w, int h, const int *in, int *out) {
    EACH_PIXEL out[y * w + x] = in[(y + h - 1) % h * w + (x + 1) % w];
}

GPU unsigned_guard(int w, int h, const int *in, int *out) {
    for (int i = 0; i < w * h; i++) out[i] = (unsigned)(i - 9) >= (unsigned)(w * h - 9) ? -in[i] : in[i - 9];
}

GPU flat(int w, int h, const int *in, int *out) {
    for (int i = 0; i < w * h; i++) {
        int y = i / w, x = i % w;
        if (y > 0 && x < w - 1) out[i] = in[(y - 1) * w + x + 1] + in[i - w];
    }
}

GPU triangle(int w, int h, const int *in, int *out) {
    for (int y = 0; y < h; y++)
        for (size_t x = y; x != (size_t)w; x++) out[y * w + x] = in[(x - y) * w + y];
}

GPU walking(int w, int h, const int *in, int *out) {
    for (int y = 0; y < h; y++) {
        int *to = out + y * w;
        for (const int *from = in + y * w, *end = from + w; from < end; from++) *to++ += *from;
    }
}

GPU copying(int w, int h, const int *in, int *out) {
    for (int y = 0; y < h; y++) memcpy(out + y * w, in + (h - 1 - y) * w, w * sizeof *in);
}

GPU partner(int w, int h, const int *in, int *out) {
    for (int i = 0; i < w * h; i++) out[i] = in[i ^ w] + in[(i + 5) & (w * h - 1)] + in[i >> 1];
}

GPU cases(int w, int h, const int *in, int *out) {
    for (int i = 0; i < w * h; i++) switch (i) {
        case 0:
        case 1: out[i] = in[1 - i]; break;
        default: out[i] = in[i - 2];
        }
}

GPU searching(int w, int h, const int *in, int *out) {
    for (int y = 0; y < h; y++) {
        int x = 0;
        while (x < w && in[y * w + x] != 100) x++;
        if (x < w) out[y * w + x] = -1;
    }
}

GPU downwards(int w, int h, const int *in, int *out) {
    for (int y = 0; y < h; y++) {
        unsigned x = w;
        do out[y * w + x - 1] -= in[y * w + w - x];
        while (--x);
    }
}

GPU either(int n, const int *low, const int *high, int *optional, int *out) {
    for (int i = 0; i < 2 * n; i++) {
        const int *from = i < n ? low + i : high + (i - n);
        out[i] = *from;
        if (optional) optional[i] = i;
    }
}

struct image {
    int width, height, *pixels;
};

GPU members(const struct image *in, struct image out, const struct image *mask) {
    for (int y = 0; y < in->height; y++)
        for (int x = 0; x < in->width; x++)
            out.pixels[y * out.width + x] = in->pixels[y * in->width + x] + (mask ? mask->pixels[x] : 1);
}

GPU declared(int n, const int table[n], int *out) {
    for (int i = 0; i < n; i++) out[i] = table[table[i] * 9];
}

GPU strided(int n, int *out) {
    for (int i = 0; i < n; i++) out[2 * i + 1] = i;
}

static void show(int n, const int *out) {
    unsigned hash = 0;
    for (int i = 0; i < n; i++) hash = hash * 31 + out[i];
    printf("%u\n", hash);
}

int main(void) {
    enum { SIDE = 128, N = SIDE * SIDE };
    void (*const filters[])(int, int, const int *, int *) = {guarded, border,   window,    clamped,  periodic,
                                                             flat,    triangle, walking,   copying,  unsigned_guard,
                                                             partner, cases,    searching, downwards};
    int *in = fenced(N), *out = fenced(N), *twice = fenced(2 * N);
    for (unsigned i = 0; i < sizeof filters / sizeof *filters; i++) filters[i](SIDE, SIDE, in, out), show(N, out);
    either(N, in, out, NULL, twice), show(2 * N, twice);
    either(N, out, in, fenced(2 * N), twice), show(2 * N, twice);
    struct image from = {SIDE, SIDE, in}, to = {SIDE, SIDE, out};
    members(&from, to, NULL), show(N, out);
    members(&from, to, &from), show(N, out);
    members(&to, to, NULL), show(N, out);
    declared(N, in, out), show(N, out);
    strided(N, twice), show(2 * N, twice);
}
