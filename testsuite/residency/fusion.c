/* Adjacent loops share a kernel only where each iteration depends on those of its own number.  */
/* { dg-spar-compare gpu } */
/* { dg-spar-kernels 19 19 } */
#include <stdio.h>

enum { N = 1000 };

struct point {
    int x, y;
};

static int a[N + 1], b[N + 1], c[N + 1], grid[20][50];
static struct point points[N];

static void show(void) {
    unsigned hash = 0;
    for (int i = 0; i < N; i++) hash = hash * 31 + a[i] + 3 * b[i] + 5 * c[i] + points[i].y + grid[i / 50][i % 50];
    printf("%u\n", hash);
}

static void two_steps(int n, int *first, const int *second, int *out) {
#pragma spar gpu
    for (int i = 0; i < n; i++) first[i] += i;
#pragma spar gpu
    for (int i = 0; i < n; i++) out[i] = second[i] * 2;
}

static void with_reductions(int n, int k) {
    long sum = 1;
    int high = 0, i;
#pragma spar gpu
    for (i = 0; i < n; i++) points[i].x = a[i] % k;
#pragma spar gpu reduce(+ : sum)
    for (i = 0; i < n; i++) sum += points[i].y = points[i].x * k;
#pragma spar gpu reduce(max : high)
    for (i = 0; i < n; i++) high = points[i].y > high ? points[i].y : high;
        /* This one needs the sum.  */
#pragma spar gpu
    for (i = 0; i < n; i++) c[i] = points[i].y + sum % 100;
    printf("%ld %d %d\n", sum, high, i);
}

static void not_their_own(int n) {
#pragma spar gpu
    for (int i = 0; i < n; i++) a[i] = b[i] % 50 + i;
#pragma spar gpu
    for (int i = 0; i < n; i++) c[i] = a[i] + a[i + 1];
        /* This one may join the one before.  */
#pragma spar gpu
    for (int i = 0; i < n; i++) b[i] = c[i] - 1;
    show();
#pragma spar gpu
    for (int i = 0; i < n; i++) a[i]++;
#pragma spar gpu
    for (int i = 0; i < n; i++) b[i] = a[n - 1 - i];
    show();
#pragma spar gpu
    for (int i = 0; i < n; i++) a[i] += 2;
#pragma spar gpu
    for (int i = 0; i < n; i++) c[i] = a[7];
    show();
#pragma spar gpu
    for (int i = 0; i < n; i++) a[i] += 2;
    int seen = a[5];
#pragma spar gpu
    for (int i = 0; i < n; i++) c[i] = a[i] + seen;
}

int main(void) {
    two_steps(N, a, a, b), show();     /* 1 kernel */
    two_steps(N, b, c, a), show();     /* 1 */
    two_steps(N, a, a + 1, b), show(); /* 2 */
    two_steps(N, a + 1, c, a), show(); /* 2 */
    two_steps(0, a, a, b), show();
    with_reductions(N, 7), show(); /* 2 */
    not_their_own(N), show();      /* 8 */
#pragma spar gpu collapse(2)
    for (int y = 0; y < 20; y++)
        for (int x = 0; x < 50; x++) grid[y][x] = y * x;
#pragma spar gpu collapse(2)
    for (int y = 0; y < 20; y++)
        for (int x = 0; x < 50; x++) a[y * 50 + x] += grid[y][x];
    show();
    /* Different ranges.  */
#pragma spar gpu
    for (int i = 0; i < N; i++) a[i]++;
#pragma spar gpu
    for (int i = 1; i < N; i++) b[i] = a[i];
    show();
}
