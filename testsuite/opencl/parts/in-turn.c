/* Works on arrays in turn, which together are more than a small device holds, and then on one that is too large alone.  */
#include <stdio.h>

enum { N = 3000, ARRAYS = 6 };

static void step(int n, double *x) {
#pragma spar gpu
    for (int i = 0; i < n; i++) x[i] += i;
}

int main(int argc, char **argv) {
    static double x[ARRAYS][N];
    double sum = 0;
    for (int round = 0; round < 3 * ARRAYS; round++) step(N, x[round % ARRAYS]);
    if (argc > 1) step(ARRAYS * N, x[0]), step(N, x[1]);
    for (int i = 0; i < ARRAYS * N; i++) sum += x[i / N][i % N];
    printf("%.0f\n", sum);
}
