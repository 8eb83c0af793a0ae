#include "correlate.h"

static double dot(long n, const double x[n], const double y[n]) {
    double sum = 0;
#pragma spar gpu reduce(+ : sum)
    for (long i = 0; i < n; i++) sum += x[i] * y[i];
    return sum;
}

void correlate(long n, int lags, const double x[n], const double y[n + lags], double out[lags]) {
    for (int lag = 0; lag < lags; lag++) out[lag] = dot(n, x, y + lag);
}
