/* Each nest has one mark, on its outer loop.  */
#include "nests.h"

void product(int n, const float *a, const float *b, float *c, int times) {
    for (int time = 0; time < times; time++) {
#pragma spar gpu
        for (int i = 0; i < n; i++)
            for (int j = 0; j < n; j++) {
                float sum = 0;
                for (int k = 0; k < n; k++) sum += a[i * n + k] * b[k * n + j];
                c[i * n + j] = sum;
            }
    }
}

static void step(int n, const float from[n][n][n], float to[n][n][n]) {
#pragma spar gpu
    for (int z = 1; z < n - 1; z++)
        for (int y = 1; y < n - 1; y++)
            for (int x = 1; x < n - 1; x++)
                to[z][y][x] = (from[z - 1][y][x] + from[z + 1][y][x] + from[z][y - 1][x] + from[z][y + 1][x] +
                               from[z][y][x - 1] + from[z][y][x + 1] + 2 * from[z][y][x]) *
                              0.125f;
}

void stencil(int n, float *a, float *b, int times) {
    for (int time = 0; time < times; time++) {
        step(n, (void *)a, (void *)b);
        step(n, (void *)b, (void *)a);
    }
}

void sparse(int rows, const int *start, const int *column, const double *value, const double *x, double *y, int times) {
    for (int time = 0; time < times; time++) {
#pragma spar gpu
        for (int i = 0; i < rows; i++) {
            double sum = 0;
            for (int k = start[i]; k < start[i + 1]; k++) sum += value[k] * x[column[k]];
            y[i] = sum;
        }
    }
}
