/* Runs that the compiler cannot prove independent, and that are.  None may say that it goes in order.  */
/* { dg-spar-compare threads gpu } */
/* { dg-spar-kernels 15 } */
/* { dg-output {^[0-9]+\n$} } */
#include <stdio.h>

enum { N = 64 };

static unsigned v[4 * N * N];

static void add(int n, const unsigned *a, const unsigned *b, unsigned *sum) {
#pragma spar gpu
    for (int i = 0; i < n; i++) sum[i] = a[i] + 3 * b[i];
}

static void every_other(int n, const unsigned *in, unsigned *out) {
#pragma spar gpu
    for (int i = 0; i < n; i++) out[2 * i] += in[2 * i + 2];
}

static void copy_block(int n, unsigned *p) {
#pragma spar gpu
    for (int i = 0; i < n; i++) p[i + N] += p[i];
}

static void eliminate(int n, int k, unsigned m[n][n]) {
#pragma spar gpu
    for (int i = k + 1; i < n; i++)
        for (int j = k + 1; j < n; j++) m[i][j] -= m[i][k] * m[k][j];
}

static void eliminate_rows(int n, int k, unsigned **m) {
#pragma spar gpu extent(m[n][n])
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            if (i != k) m[i][j] -= m[k][j];
}

static void down_columns(unsigned n, unsigned *p) {
#pragma spar gpu
    for (unsigned x = 0; x < n; x++)
        for (unsigned y = 1; y < n; y++) p[y * n + x] += p[(y - 1) * n + x];
}

static void red_black(int n, int colour, unsigned *p) {
#pragma spar gpu collapse(2)
    for (int y = 1; y < n - 1; y++)
        for (int x = 1; x < n - 1; x++)
            if ((x + y) % 2 == colour) p[y * n + x] += p[y * n + x - 1] + p[(y + 1) * n + x];
}

static void sort_pairs(int n, int gap, unsigned *p) {
#pragma spar gpu
    for (int i = 0; i < n; i++) {
        int partner = i ^ gap;
        unsigned mine = partner > i ? p[i] : 0;
        if (partner > i && mine > p[partner]) p[i] = p[partner], p[partner] = mine;
    }
}

static void look_up(int n, unsigned *p, const unsigned *table) {
#pragma spar gpu extent(table[N])
    for (int i = 0; i < n; i++) p[i] = table[p[i] % N];
}

static void fill_border(int n, unsigned *p, const int *source) {
#pragma spar gpu extent(p[2 * n])
    for (int i = 0; i < n; i++) p[i] = p[source[i]] + 1;
}

static void paint(int n, unsigned *p, const int *source) {
#pragma spar gpu
    for (int i = 1; i < n; i++)
        if (source[i] % 2) p[i] += p[i - 1];
}

static void deposit(int n, unsigned *low, unsigned *high, const int *source) {
#pragma spar gpu extent(low[2 * n], high[2 * n])
    for (int i = 0; i < n; i++) {
        low[source[i]] = low[source[i]] / 2 + 1;
        high[source[i]] = high[source[i]] / 3 + 1;
    }
}

int main(void) {
    unsigned *rows[N], hash = 0;
    for (int i = 0; i < 4 * N * N; i++) v[i] = i * 2654435761u >> 8;
    for (int i = 0; i < N; i++) rows[i] = v + (i * 5 % N) * N;
    int source[N];
    for (int i = 0; i < N; i++) source[i] = 2 * N - 1 - i;
    fill_border(N, v, source);
    paint(N, v, source);
    deposit(N, v, v + N, source);
    add(N, v, v, v);
    add(N, v, v + N, v + N);
    every_other(N, v + 1, v);
    copy_block(N, v);
    eliminate(N, 0, (void *)v);
    eliminate(N, 7, (void *)v);
    eliminate_rows(N, 7, rows);
    down_columns(N, v);
    red_black(N, 1, v);
    sort_pairs(N, 4, v);
    look_up(N, v + N, v);
    look_up(N, v, v + N);
    for (int i = 0; i < 4 * N * N; i++) hash = hash * 31 + v[i];
    printf("%u\n", hash);
}
