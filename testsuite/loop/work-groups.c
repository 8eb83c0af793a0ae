/* Marks inside a mark: shared arrays, barriers, registers, code between the inner loops, and their clauses.  */
/* { dg-spar-compare gpu threads serial } */
/* { dg-spar-kernels 7 7 } */
/* { dg-final { scan-cl "__local uchar a_tile_" } } */
/* { dg-final { scan-cl-not "__local uchar \\*?sum_" } } */
#include <stdio.h>

enum { N = 48, T = 8 };

static int a[N][N], b[N][N], c[N][N];

static void show(void) {
    unsigned hash = 0;
    for (int i = 0; i < N * N; i++) hash = hash * 31 + c[i / N][i % N];
    printf("%u %d %d\n", hash, c[0][0], c[N - 1][1]);
}

static void product(int n, const int left[n][n], const int right[n][n], int out[n][n]) {
#pragma spar gpu collapse(2)
    for (int by = 0; by < n; by += T)
        for (int bx = 0; bx < n; bx += T) {
            int a_tile[T][T], b_tile[T][T], sum[T][T] = {{0}};
            for (int bk = 0; bk < n; bk += T) {
#pragma spar gpu collapse(2)
                for (int y = 0; y < T; y++)
                    for (int x = 0; x < T; x++)
                        a_tile[y][x] = left[by + y][bk + x], b_tile[y][x] = right[bk + y][bx + x];
#pragma spar gpu collapse(2)
                for (int y = 0; y < T; y++)
                    for (int x = 0; x < T; x++)
                        for (int k = 0; k < T; k++) sum[y][x] += a_tile[y][k] * b_tile[k][x];
            }
#pragma spar gpu collapse(2)
            for (int y = 0; y < T; y++)
                for (int x = 0; x < T; x++) out[by + y][bx + x] = sum[y][x];
        }
}

/* The inner loops differ in shape and rank, and one array is written and read by different items.  */
static void with_halo(void) {
#pragma spar gpu collapse(2)
    for (int by = 1; by < N - T; by += T)
        for (int bx = 1; bx < N - T; bx += T) {
            int tile[T + 2][T + 2], edge[T], turned[T][T];
#pragma spar gpu
            for (int i = 0; i < (T + 2) * (T + 2); i++)
                tile[i / (T + 2)][i % (T + 2)] = a[by + i / (T + 2) - 1][bx + i % (T + 2) - 1];
#pragma spar gpu collapse(2)
            for (int y = 0; y < T; y++)
                for (int x = 0; x < T; x++) {
                    turned[y][x] = tile[y][x + 1] + tile[y + 2][x + 1];
                    if (x == 0) edge[y] = tile[y + 1][0];
                }
#pragma spar gpu collapse(2)
            for (int y = T - 1; y >= 0; y--)
                for (int x = 0; x < T; x++) c[by + y][bx + x] = turned[x][y] + edge[y];
        }
}

static void tree_sums(void) {
#pragma spar gpu
    for (int row = 0; row < N; row++) {
        int partial[64];
#pragma spar gpu
        for (int i = 0; i < 64; i++) partial[i] = i < N ? a[row][i] : 0;
        partial[63] = partial[1] + row;
        for (int reach = 32; reach > 0; reach /= 2) {
#pragma spar gpu
            for (int i = 0; i < reach; i++) partial[i] += partial[i + reach];
        }
        c[row][0] += partial[0];
    }
}

static void clauses(int n, int m) {
    long total = 5;
    int x, seen = 0;
#pragma spar gpu reduce(+ : total)
    for (int y = 0; y < n; y++) {
        int sum = y, high = -1, last = -1, bins[4] = {1}, scratch[3], hits = 0;
        float found = 0;
#pragma spar gpu reduce(+ : sum, bins, total) reduce(max : high) private(scratch)
        for (x = 0; x < m; x++) {
            for (int k = 0; k < 3; k++) scratch[k] = a[y][x % N] + k;
            sum += scratch[x % 3];
            bins[scratch[0] % 4]++;
            total += x;
            if (scratch[1] > high) high = scratch[1];
            if (scratch[0] % 5 == 0) last = x, found = x / 4.0f;
            __atomic_fetch_add(&hits, scratch[0] & 1, __ATOMIC_RELAXED);
        }
        c[y][0] = sum, c[y][1] = high, c[y][2] = last, c[y][3] = bins[y % 4], c[y][4] = found * 4, c[y][5] = hits + x;
        if (__atomic_add_fetch(&seen, 1, __ATOMIC_RELAXED) > 0) {
#pragma spar gpu
            for (int k = 6; k < 9; k++) c[y][k] = sum + k;
        }
    }
    printf("%ld %d\n", total, seen);
}

static void scale(int n, int *row, int by) {
#pragma spar gpu
    for (int i = 0; i < n; i++) row[i] = row[i] * by % 1009;
}

static void through_calls_and_deeper(int t) {
#pragma spar gpu
    for (int y = 0; y < N; y += 4) {
        int varying[t][t];
        scale(N, c[y], y + 2);
#pragma spar gpu collapse(2)
        for (int i = 0; i < t; i++)
            for (int j = 0; j < t; j++) varying[i][j] = c[y][(i * t + j) % N];
#pragma spar gpu
        for (int i = 1; i < 4; i++) {
            int sum = 0;
#pragma spar gpu reduce(+ : sum)
            for (int j = 0; j < t; j++) sum += varying[j][i];
            scale(N, c[y + i], sum % 7 + 1);
        }
    }
}

int main(void) {
    for (int i = 0; i < N * N; i++) a[i / N][i % N] = i * 7 % 23, b[i / N][i % N] = i % 11;
    product(N, a, b, c), show();
    with_halo(), show();
    tree_sums(), show();
    clauses(N, 700), show();
    clauses(3, 0), show();
    through_calls_and_deeper(19), show();
    scale(N, c[0], 3), show();
}
