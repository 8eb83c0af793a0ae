#include <stdio.h>

enum { WIDTH = 203, HEIGHT = 9 };

struct image {
    int width, height;
    float *pixels;
};

#if defined CLAMP
#define PLACE(at, size) ((at) < 0 ? 0 : (at) >= (size) ? (size)-1 : (at))
#elif defined WRAP
#define PLACE(at, size) ((at) < 0 ? (at) + (size) : (at) >= (size) ? (at) - (size) : (at))
#elif defined REMAINDER
#define PLACE(at, size) (((at) + (size)) % (size))
#else
#define PLACE(at, size) (at)
#endif

static inline float blurred(int width, int height, const float *pixels, int y, int x) {
#ifdef FRAME
    if (x == 0 || y == 0 || x == width - 1 || y == height - 1) return 0;
#endif
    float sum = 0;
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++) {
#ifdef SKIP
            if (x + dx < 0 || x + dx >= width || y + dy < 0 || y + dy >= height) continue;
#endif
            sum += pixels[PLACE(y + dy, height) * width + PLACE(x + dx, width)];
        }
    return sum / 8;
}

__attribute__((noinline)) void blur_marked(const struct image *from, float *to) {
#pragma spar gpu collapse(2)
    for (int y = 0; y < from->height; y++)
        for (int x = 0; x < from->width; x++)
            to[y * from->width + x] = blurred(from->width, from->height, from->pixels, y, x);
}

__attribute__((spar_stage, noinline)) void blur_in_stage(int width, int height, const float *from, float *to) {
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++) to[y * width + x] = blurred(width, height, from, y, x);
}

int main(void) {
    static float one[HEIGHT * WIDTH], other[HEIGHT * WIDTH];
    volatile int width = WIDTH, height = HEIGHT;
    for (int i = 0; i < HEIGHT * WIDTH; i++) one[i] = (float)(i * i % 97);
    blur_marked(&(struct image){width, height, one}, other);
    blur_in_stage(width, height, other, one);
    for (int i = 0; i < HEIGHT * WIDTH; i++) printf("%a\n", one[i]);
}
