#include "add.h"

void add(long n, const float a[n], const float b[n], float sum[n]) {
#pragma spar gpu
    for (long i = 0; i < n; i++) sum[i] = a[i] + b[i];
}
