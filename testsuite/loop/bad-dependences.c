/* { dg-options "-O0" } */
static int calls;
static _Thread_local int mine;
static int scratch;
void receive(float *into);

static int counted(int x) { return x + calls++; } /* { dg-error "reads a part of .calls." } */
static int peek(void) { return scratch; }         /* { dg-error "has its own .scratch." } */

void refused(int n, int *a, float m[n][n], int *total) {
    int work[3];
    float got;
#pragma spar gpu
    for (int i = 1; i < n; i++) a[i] += a[i - 1]; /* { dg-error "reads a part of .a. that another writes" } */
#pragma spar gpu
    for (int i = n; i > 0; i -= 2) a[i] = a[i + 6]; /* { dg-error "reads a part of .a." } */
#pragma spar gpu
    for (int i = 1; i < n; i++)
        for (int j = 0; j < n; j++) m[i][j] = m[i - 1][j]; /* { dg-error "reads a part of .m." } */
#pragma spar gpu collapse(2)
    for (int i = 1; i < n; i++)
        for (int j = 1; j < n; j++) a[i * n + j] = a[(i - 1) * n + j - 1]; /* { dg-error "reads a part of .a." } */
#pragma spar gpu
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) a[j] += m[i][j]; /* { dg-error "reads a part of .a." } */
#pragma spar gpu
    for (int i = 0; i < n; i++)
        if (a[i] > 0) *total += a[i]; /* { dg-error "reads a part of .total." } */
#pragma spar gpu
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < 3; j++) work[j] = a[i] * j;
        a[i] = work[1]; /* { dg-error "reads a part of .work." } */
    }
#pragma spar gpu
    for (int i = 0; i < n; i++) {
        receive(&got);
        a[i] = got; /* { dg-error "reads a part of .got." } */
    }
#pragma spar gpu
    for (int i = 0; i < n; i++) *total = i; /* { dg-error "different values in one part of .total." } */
#pragma spar gpu
    for (int i = 0; i < n; i++) a[i] = counted(i);
#pragma spar gpu
    for (int i = 0; i < n; i++) a[i] = mine; /* { dg-error ".mine. belongs to one thread" } */
#pragma spar gpu
    for (int i = 0; i < n; i++) scratch = i, a[i] = peek();
}

enum { N = 4096 };

void far_apart(int n, int first, int a[2 * N], int **rows, int grid[N][N]) {
#pragma spar gpu
    for (int i = 1000; i < N; i++) a[i] += a[i - 1000]; /* { dg-error "reads a part of .a." } */
#pragma spar gpu
    for (int i = 0; i < N; i++) a[i] += a[N - 1 - i]; /* { dg-error "reads a part of .a." } */
#pragma spar gpu
    for (int i = 1; i < n; i++) a[2 * i] = a[i] + 1; /* { dg-error "reads a part of .a." } */
#pragma spar gpu
    for (int i = 0; i < N; i++)
        if (i % 100 == 7) a[i] = a[i + 300]; /* { dg-error "reads a part of .a." } */
#pragma spar gpu
    for (int i = 0; i < N; i++)
        if (i >= first) a[0] += i; /* { dg-error "reads a part of .a." } */
#pragma spar gpu
    for (int i = 0; i < N - 50; i++)
        for (int j = 0; j < n; j++) grid[i][j] = grid[i + 50][j]; /* { dg-error "reads a part of .grid." } */
#pragma spar gpu
    for (int i = 1; i < n; i++)
        for (int j = 0; j < n; j++) rows[i][j] = rows[i - 1][j]; /* { dg-error "reads a part of .rows." } */
}
