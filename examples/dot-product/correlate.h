#ifndef CORRELATE_H
#define CORRELATE_H

/* out[lag] is the dot product of x and the n elements of y from lag on. */
void correlate(long n, int lags, const double x[n], const double y[n + lags], double out[lags]);

#endif
