/* Globals, statics, variable-length arrays, wide and addressable scalars, and helpers of every linkage.  */
/* { dg-spar-compare gpu threads serial } */
#include <complex.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 64 };
static struct {
    float before[N];
    int n;
    float after[N];
} state = {.n = N};
static float *buffers[2];
static int current;
static const short weights[4] = {1, -2, 3, -4};
float shared_table[N];

inline float c99_inline(float x) { return x * 3; }
extern float c99_inline(float x);
__attribute__((noinline)) float lookup(int i) { return shared_table[i * i % N] + weights[i % 4]; }

static int smaller(int a, int b) { return a < b ? a : b; }

static float sum(const float *v, int n) {
    float total = 0;
    while (n--) total += *v++;
    return total;
}

int main(void) {
    int n;
    if (sscanf("48", "%d", &n) != 1) return 1;
    static float kept[N];
    float grid[n][n + 1], line[n];
    double complex turn = 0.5 + 0.25 * I;
    for (int i = 0; i < 2; i++) buffers[i] = calloc(N, sizeof(float));
    for (int i = 0; i < N; i++) shared_table[i] = i / 7.0f;
    for (int i = 0; i < n; i++) line[i] = i;

#pragma spar gpu
    for (int i = 0; i < N; i++) {
        state.before[i] = c99_inline(lookup(i)) + state.n;
        state.after[i] = kept[i] = fabsf(state.before[i]) * (float)cimag(turn);
    }
#pragma spar gpu
    for (int y = 0; y < smaller(n, N); y++) {
        float near[3] = {line[y * y % n], kept[y], state.after[y]};
        for (int x = 0; x <= n; x++) grid[y][x] = sum(near, 3) + x;
    }
    for (int step = 0; step < 3; step++, current ^= 1) {
#pragma spar gpu
        for (int i = 1; i < n; i++) buffers[!current][i] = buffers[current][i - 1] + sum(grid[i], n + 1);
    }
    for (int i = 0; i < N; i++) printf("%a %a %a\n", state.before[i], kept[i], buffers[current][i]);
}
