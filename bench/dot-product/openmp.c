/* The OpenMP twin of examples/dot-product. */
#include "../openmp.h"
#include "dot-product/correlate.h"

void correlate(long n, int lags, const double x[n], const double y[n + lags], double out[lags]) {
    for (int lag = 0; lag < lags; lag++) {
        double sum = 0;
        PARALLEL_FOR(reduction(+ : sum))
        for (long i = 0; i < n; i++) sum += x[i] * y[i + lag];
        out[lag] = sum;
    }
}
