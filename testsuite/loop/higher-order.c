/* A map, a reduction and a five-point stencil that take a function, and other pointers with a few known targets.  */
/* { dg-spar-compare gpu threads } */
/* { dg-spar-kernels 13 13 } */
/* NVIDIA's compiler goes wrong if a chosen pointer has restrict.  */
/* { dg-final { scan-cl "__global uchar \\*own_buffer" } } */
#include <math.h>
#include <stdio.h>

enum { N = 24 };

typedef float unary(float);
typedef float five(float centre, float north, float south, float west, float east);

static float square(float x) { return x * x; }
static float negate(float x) { return -x; }
static float halve(float x) { return x / 2; }
static float mean(float c, float n, float s, float w, float e) { return (c + n + s + w + e) / 5; }
static float slope(float c, float n, float s, float w, float e) { return fabsf(n - s) + fabsf(w - e) + c; }

static void map(int n, float *x, unary *f) {
#pragma spar gpu
    for (int i = 0; i < n; i++) x[i] = f(x[i]);
}

static void map_twice(int n, float *x, unary *f) { map(n, x, f), map(n, x, f); }

static float largest(int n, const float *x, unary *measure) {
    float best = -INFINITY;
#pragma spar gpu reduce(max : best)
    for (int i = 0; i < n; i++) best = fmaxf(best, measure(x[i]));
    return best;
}

static void stencil(int n, const float from[n][n], float to[n][n], five *f) {
#pragma spar gpu collapse(2)
    for (int y = 1; y < n - 1; y++)
        for (int x = 1; x < n - 1; x++)
            to[y][x] = f(from[y][x], from[y - 1][x], from[y + 1][x], from[y][x - 1], from[y][x + 1]);
}

static unary *const steps[] = {square, negate, halve};
static const struct {
    float weight;
    unary *apply;
} weighted[] = {{2, negate}, {3, halve}};
static const float odd_weights[] = {1, 2, 3}, even_weights[] = {4, 5, 6};
static float a[N][N], b[N][N], changing_weights[] = {7, 8, 9};

static void by_data(float *x, const float *y) {
#pragma spar gpu
    for (int i = 0; i < N * N; i++) {
        unary *f = x[i] > 3 ? halve : square;
        x[i] = f(x[i]) + steps[i % 3](y[i]) + weighted[i % 2].weight * weighted[i % 2].apply(y[i]);
    }
    printf("%a\n", x[5]);
#pragma spar gpu
    for (int i = 1; i < N * N - 1; i++) {
        float own[3] = {y[i], y[i] + 1, y[i] + 2};
        const float *weights = i % 4 == 0   ? own
                               : i % 4 == 1 ? odd_weights
                               : i % 4 == 2 ? even_weights
                                            : changing_weights;
        const float *near[3] = {&y[i - 1], &y[i], &y[i + 1]};
        const char *word = i % 2 ? "odd" : "even";
        x[i] = word[i % 3];
        for (int k = 0; k < 3; k++) x[i] += weights[k] * *near[k];
    }
}

int main(int argc, char **argv) {
    for (int i = 0; i < N * N; i++) a[i / N][i % N] = i * 31 % 17 / 3.0f;
    map(N * N, a[0], square);
    map(N * N, a[0], sqrtf);
    map_twice(N * N, a[0], argc > 5 ? negate : halve);
    for (int i = 0; i < 3; i++) map(N * N, a[0], steps[i]);
    stencil(N, a, b, mean);
    stencil(N, b, a, slope);
    printf("%a\n", largest(N * N, a[0], negate));
    printf("%a\n", largest(N * N, b[0], square));
    by_data(b[0], a[0]);
    for (int i = 0; i < N * N; i += 5) printf("%a %a\n", a[i / N][i % N], b[i / N][i % N]);
}
