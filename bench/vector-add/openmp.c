/* The OpenMP twin of examples/vector-add. */
#include "../openmp.h"
#include "vector-add/add.h"

void add(long n, const float a[n], const float b[n], float sum[n]) {
    ON_DEVICE(map(to : a [0:n], b [0:n]) map(from : sum [0:n]))
    PARALLEL_FOR(simd)
    for (long i = 0; i < n; i++) sum[i] = a[i] + b[i];
}
