#include <math.h>

void take_roots(int n, double *x) {
#pragma spar gpu
    for (int i = 0; i < n; i++) x[i] = sqrt(x[i]);
}
