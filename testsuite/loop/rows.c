/* Pointers that each iteration loads: rows that lie anywhere, and members with a spar_len.  */
/* { dg-spar-compare gpu threads } */
/* { dg-spar-kernels 48 48 } */
#include <spar.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 20, M = 30 };

struct list {
    long sum;
    int length;
    short *items SPAR_LEN("length");
};

static int in_static[M];

static void show(int **row) {
    for (int i = 0; i < N; i++) printf("%d ", row[i] ? row[i][i] + row[i][M - 1] : -1);
    printf("\n");
}

static void rotate(int n, int m, int **row, int *work) {
#pragma spar gpu extent(row[n][m]) private(work[m])
    for (int i = 0; i < n; i++) {
        if (!row[i]) continue;
        for (int j = 0; j < m; j++) work[j] = row[i][(j + i) % m];
        for (int j = 0; j < m; j++) row[i][j] = work[j];
    }
}

static void blur(int **from, int **to) {
#pragma spar gpu collapse(2) extent(from[N][M], to[N][M])
    for (int y = 1; y < N - 1; y++)
        for (int x = 0; x < M; x++) to[y][x] = (from[y - 1][x] + 2 * from[y][x] + from[y + 1][(x + 1) % M]) % 1000;
}

static void eliminate(int **a, int k) {
#pragma spar gpu extent(a[N][M])
    for (int i = k + 1; i < N; i++)
        for (int j = M - 1; j >= k; j--) a[i][j] = (a[i][j] * a[k][k] - a[i][k] * a[k][j] + j) % 997;
}

static void add_up(int n, struct list *lists) {
#pragma spar gpu
    for (int i = 0; i < n; i++)
        for (int j = 0; j < lists[i].length; j++) lists[i].sum += lists[i].items[j]++;
}

int main(void) {
    int *a[N], *b[N], work[M], on_stack[M];
    struct list lists[N];
    for (int i = 0; i < N; i++) {
        a[i] = i == 3 ? on_stack : i == 4 ? in_static : malloc((i == 5 ? 1 << 20 : M) * sizeof(int));
        b[i] = calloc(M, sizeof(int));
        lists[i] = (struct list){i, i % 7, i % 7 ? calloc(i % 7, sizeof(short)) : NULL};
        for (int j = 0; j < M; j++) a[i][j] = i * j % 13;
    }
    rotate(N, M, a, work), show(a);
    for (int step = 0; step < 12; step++) {
        blur(a, b), blur(b, a);
        int *first = a[1];
        a[1] = a[7], a[7] = first;
        b[step + 1][step]++;
    }
    show(a), show(b);
    for (int k = 0; k < N - 1; k++) eliminate(b, k);
    free(b[9]), b[9] = NULL;
    rotate(N, M, b, work), show(b);
    for (int round = 0; round < 3; round++) add_up(N, lists);
    for (int i = 0; i < N; i++) {
        printf("%ld %d\n", lists[i].sum, lists[i].length ? lists[i].items[0] : 0);
        if (i != 3 && i != 4) free(a[i]);
        free(b[i]), free(lists[i].items);
    }
}
