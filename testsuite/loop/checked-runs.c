/* Loops whose dependences turn on the values of a run.  Each is run where its iterations stay apart, and where they do not. */
/* { dg-spar-compare threads gpu } */
#include <stdio.h>
#include <stdlib.h>

enum { N = 1 << 16, SIDE = 200 };

static unsigned v[3 * N];

static void show(const char *name) {
    unsigned hash = 0;
    for (int i = 0; i < 3 * N; i++) {
        hash = hash * 31 + v[i];
        v[i] = i * 2654435761u >> 8 | 1;
    }
    printf("%s %u\n", name, hash);
}

static void slope(long n, const unsigned *in, unsigned *out) {
#pragma spar gpu
    for (long i = 0; i < n; i++) out[i] = in[i + 1] - 3 * in[i];
}

static void echo(int first, int end, int delay, unsigned *p) {
#pragma spar gpu
    for (int i = first; i < end; i++) p[i] += 3 * p[i - delay];
}

static void scale(int n, unsigned *p, const unsigned *factor) {
#pragma spar gpu
    for (int i = 0; i < n; i++) p[i] = p[i] * *factor + 2;
}

struct picture {
    int width, stride;
    unsigned *pixels;
};

static void brighten(const struct picture *picture, int height) {
#pragma spar gpu collapse(2)
    for (int y = 0; y < height; y++)
        for (int x = 0; x < picture->width; x++) {
            unsigned *pixel = &picture->pixels[y * picture->stride + x];
            *pixel = *pixel * 3 + y;
        }
}

static void transpose(int n, const unsigned *in, unsigned *out) {
#pragma spar gpu
    for (int x = 0; x < n; x++)
        for (int y = 0; y < n; y++) out[y * n + x] = in[x * n + y] + 1;
}

static void gather(int n, const unsigned *from, unsigned *to, const int *index) {
#pragma spar gpu extent(from[n])
    for (int i = 0; i < n; i++) to[i] = from[index[i]] + 1;
}

static void shift_rows(int n, unsigned **from, unsigned **to) {
#pragma spar gpu extent(from[n][n], to[n][n])
    for (int y = 1; y < n; y++)
        for (int x = 0; x < n; x++) to[y][x] = 3 * to[y][x] + from[y - 1][x];
}

static void smear(int n, unsigned *p, const unsigned char *is_wet) {
#pragma spar gpu
    for (int i = 1; i < n; i++)
        if (is_wet[i]) p[i] += p[i - 1];
}

static void smear_rows(int n, int delay, unsigned *p) {
#pragma spar gpu
    for (int y = 0; y < n; y++)
#pragma spar gpu
        for (int x = delay; x < n; x++) p[y * n + x] += p[y * n + x - delay];
}

static void twice(int n, const unsigned *in, unsigned *middle, unsigned *out) {
#pragma spar gpu
    for (int i = 0; i < n; i++) middle[i] = in[i] * 3;
#pragma spar gpu
    for (int i = 0; i < n; i++) out[i] = middle[i] + 7;
}

int main(void) {
    static int index[N];
    static unsigned char is_wet[N];
    unsigned *rows[SIDE], *others[SIDE];
    for (int i = 0; i < N; i++) {
        index[i] = (i + N - 1) % N;
        is_wet[i] = i != 77;
    }
    for (int y = 0; y < SIDE; y++) {
        rows[y] = v + y * SIDE;
        others[y] = v + N + y * SIDE;
    }
    show("start");
    for (int clashes = 0; clashes < 2; clashes++) {
        unsigned *target = clashes ? v + 1 : v + N + 1;
        slope(N, v, target);
        show("slope");
        echo(N, 2 * N, clashes ? N / 2 : N, v);
        show("echo");
        scale(N, v, clashes ? v + N / 2 : v + N);
        show("scale");
        brighten(&(struct picture){.width = SIDE, .stride = clashes ? 1 : SIDE, .pixels = v}, SIDE);
        show("brighten");
        transpose(SIDE, v, target);
        show("transpose");
        gather(N, v, target, index);
        show("gather");
        shift_rows(SIDE, rows, clashes ? rows : others);
        show("rows");
        twice(N, v + 2 * N, v, target);
        show("twice");
        smear_rows(SIDE, clashes ? 3 : SIDE / 2, v);
        show("inner");
    }
    others[SIDE / 2] = rows[SIDE - 2];
    shift_rows(SIDE, rows, others);
    show("one row twice");
    smear(N, v, is_wet);
    show("smear");
}
