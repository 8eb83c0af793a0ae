/* Finds the delay between two signals, with a dot product for each delay that it tries. */
#include "correlate.h"
#include "numeric.h"

int main(int argc, char **argv) {
    int counts[] = {1 << 20, 100};
    read_counts(argc, argv, "[LENGTH [LAGS]]\nTakes LAGS dot products of vectors of LENGTH doubles.", 2, counts,
                (int[]){INT_MAX, INT_MAX});
    long n = counts[0];
    int lags = counts[1], best = 0;
    double *x = allocate(n, sizeof *x), *y = allocate(n + lags, sizeof *y), *out = allocate(lags, sizeof *out);
    /* Sums of small whole numbers are exact, in any order. */
    for (long i = 0; i < n; i++) y[i + lags / 3] = x[i] = noise(i) - 128;
    correlate(n, lags, x, y, out);
    for (int lag = 0; lag < lags; lag++)
        if (out[lag] > out[best]) best = lag;
    printf("delay %d\n", best);
    print_digest(out, lags * sizeof *out);
    free(x), free(y), free(out);
}
