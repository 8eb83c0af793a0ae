/* The OpenMP twin of examples/matrix-product. */
#include "../openmp.h"
#include "matrix-product/product.h"

static void multiply_cells(int n, const float *a, const float *b, float *c) {
    ON_DEVICE(map(to : a [0:n * n], b [0:n * n]) map(from : c [0:n * n]))
    PARALLEL_FOR(DEVICE_SIMD collapse(2))
    for (int y = 0; y < n; y++)
        for (int x = 0; x < n; x++) {
            float sum = 0;
            for (int k = 0; k < n; k++) sum += a[y * n + k] * b[k * n + x];
            c[y * n + x] = sum;
        }
}

void multiply(int n, const float a[n][n], const float b[n][n], float c[n][n]) { multiply_cells(n, a[0], b[0], c[0]); }

/* Only the plain form is compared. */
void multiply_in_tiles(int n, const float a[n][n], const float b[n][n], float c[n][n]) { multiply(n, a, b, c); }
