/* The OpenMP twin of histogram.c, which needs a clause. */
#include "../openmp.h"
#include "histogram.h"

void count_levels(long n, const unsigned char pixels[n], long bins[LEVELS]) {
    PARALLEL_FOR(reduction(+ : bins[:LEVELS]))
    for (long i = 0; i < n; i++) bins[pixels[i]]++;
}
