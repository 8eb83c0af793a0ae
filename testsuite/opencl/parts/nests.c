/* Nests with one mark each.  The sizes leave ragged tiles and strips.  */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { M = 75, N = 70, K = 300 };

static float a[M][K], b[K][N], c[M][N], square[M][M], x[K], y[M];

static void show(const char *name, const void *bytes, size_t size) {
    unsigned hash = 0;
    for (size_t i = 0; i < size; i++) hash = hash * 31 + ((const unsigned char *)bytes)[i];
    printf("%s %u\n", name, hash);
}

static void product(int m, int n, int depth, int width, const float *left, const float *right, float *out) {
#pragma spar gpu
    for (int i = 0; i < m; i++) {
        for (int j = 0; j < n; j++) out[i * N + j] *= 0.5f;
        for (int k = 0; k < depth; k++)
            for (int j = 0; j < n; j++) out[i * N + j] += 3 * left[i * width + k] * right[k * N + j];
    }
}

static void triangle(int m) {
#pragma spar gpu
    for (int i = 0; i < m; i++)
        for (int j = i + 1; j < m; j++) {
            float sum = 0, largest = 0;
            for (int k = 0; k < K; k++) {
                float gap = a[i][k] - a[j][k];
                sum += gap * gap;
                if (gap > largest) largest = gap;
            }
            square[i][j] = square[j][i] = sum + largest;
        }
}

static void by_rows(int m, int n, float **left, float **right, float **out) {
#pragma spar gpu
    for (int i = 0; i < m; i++)
        for (int j = 0; j < n; j++)
            for (int k = 0; k < K; k++) out[i][j] += left[i][k] * right[k][j];
}

static float sparse(const int *start, const int *column, const float *value) {
    float largest = 0;
#pragma spar gpu reduce(max: largest)
    for (int i = 0; i < M; i++) {
        float sum = 0;
        for (int k = start[i]; k < start[i + 1]; k++) sum += value[k] * x[column[k]];
        y[i] = sum;
        if (sum > largest) largest = sum;
    }
    return largest;
}

static void normalize(void) {
#pragma spar gpu
    for (int i = 0; i < M; i++) {
        float kept[K], sum = 0;
        for (int k = 0; k < K; k++) kept[k] = a[i][K - 1 - k] * x[k];
        for (int k = 0; k < K; k++) sum += kept[k];
        for (int k = 0; k < K; k++) a[i][k] = kept[k] / sum;
    }
}

/* Its inner trips depend on one another if the two overlap.  */
static void shift(float *to, const float *from, int n) {
#pragma spar gpu
    for (int i = 0; i < M; i++)
        for (int k = 0; k < n; k++) to[i * K + k] = from[i * K + k] + 1;
}

static float **rows_of(void *array, int count, int length) {
    float **rows = malloc(count * sizeof *rows);
    for (int i = 0; i < count; i++)
        rows[i] = memcpy(malloc(length * sizeof **rows), (float *)array + i * length, length * sizeof **rows);
    return rows;
}

int main(void) {
    for (int k = 0; k < K; k++) {
        x[k] = 1.0f / (k + 3);
        for (int i = 0; i < M; i++) a[i][k] = (i * 7 + k * 3) % 23 / 7.0f;
        for (int j = 0; j < N; j++) b[k][j] = (j * 5 + k) % 19 / 3.0f;
    }
    for (int depth = 0; depth <= K; depth = 3 * depth + 7) product(M, N, depth, K, *a, *b, *c);
    show("product", c, sizeof c);
    triangle(M);
    show("triangle", square, sizeof square);
    float **out = rows_of(c, M, N);
    by_rows(M, N, rows_of(a, M, K), rows_of(b, K, N), out);
    show("rows", out[M - 1], sizeof *c);
    int *start = calloc(M + 1, sizeof *start), *column = malloc(M * K * sizeof *column);
    for (int i = 0; i < M; i++) start[i + 1] = start[i] + i * 37 % K;
    for (int k = 0; k < start[M]; k++) column[k] = k * 11 % K;
    printf("%a\n", sparse(start, column, *a));
    show("sparse", y, sizeof y);
    normalize();
    show("normalize", a, sizeof a);
    shift(*a, *a, K - 1);
    shift(*a + 1, *a, K - 1);
    show("shift", a, sizeof a);
}
