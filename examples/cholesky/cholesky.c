#include "cholesky.h"

#include <math.h>

void factor(int n, double a[n][n], double u[n][n]) {
    for (int k = 0; k < n; k++) {
#pragma spar gpu
        for (int x = k; x < n; x++) u[k][x] = a[k][x] / sqrt(a[k][k]);
#pragma spar gpu collapse(2)
        for (int y = k + 1; y < n; y++)
            for (int x = k + 1; x < n; x++)
                if (x >= y) a[y][x] -= u[k][y] * u[k][x];
    }
}
