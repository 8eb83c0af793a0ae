#include "sparse.h"

static void multiply(const struct sparse_matrix *matrix, const float *x, float *y) {
#pragma spar gpu extent(x[matrix->rows])
    for (int row = 0; row < matrix->rows; row++) {
        float sum = 0;
        for (int k = matrix->start[row]; k < matrix->start[row + 1]; k++)
            sum += matrix->value[k] * x[matrix->column[k]];
        y[row] = sum;
    }
}

void spread(const struct sparse_matrix *matrix, float *x, float *spare, int pairs) {
    for (int pair = 0; pair < pairs; pair++) {
        multiply(matrix, x, spare);
        multiply(matrix, spare, x);
    }
}
