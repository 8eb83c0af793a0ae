/* The solver shares a file with the products, so that the matrix can stay on a GPU from one to the next. */
#include "solve.h"

#include <math.h>

#include "numeric.h"

enum { BLOCK_ROWS = 1024 };

static double row_product(const struct matrix *matrix, const double *x, int row) {
    double sum = 0;
    for (int k = matrix->start[row]; k < matrix->start[row + 1]; k++) sum += matrix->value[k] * x[matrix->column[k]];
    return sum;
}

void multiply(const struct matrix *matrix, const double *x, double *y) {
    for (int row = 0; row < matrix->rows; row++) y[row] = row_product(matrix, x, row);
}

#ifdef __x86_64__
#include <immintrin.h>

/* Four loads are quicker than a gather on most processors. */
SPAR_VARIANT(multiply, "cpu_simd>=avx2")
__attribute__((target("avx2,fma"))) void multiply_avx2(const struct matrix *matrix, const double *x, double *y) {
    for (int row = 0; row < matrix->rows; row++) {
        int k = matrix->start[row], end = matrix->start[row + 1];
        __m256d sums = _mm256_setzero_pd();
        for (; k + 4 <= end; k += 4) {
            const int *at = &matrix->column[k];
            sums = _mm256_fmadd_pd(_mm256_loadu_pd(&matrix->value[k]),
                                   _mm256_setr_pd(x[at[0]], x[at[1]], x[at[2]], x[at[3]]), sums);
        }
        double sum = (sums[0] + sums[1]) + (sums[2] + sums[3]);
        for (; k < end; k++) sum += matrix->value[k] * x[matrix->column[k]];
        y[row] = sum;
    }
}
#endif

SPAR_STAGE_WITH("local")
static void multiply_rows(const struct matrix *matrix, const double *x, int first, int count, double y[count]) {
    for (int i = 0; i < count; i++) y[i] = row_product(matrix, x, first + i);
}

/* A stream, because a marked loop would go to the GPU in a build for one. */
SPAR_VARIANT(multiply, "cpu_core_count>=2")
void multiply_on_cores(const struct matrix *matrix, const double *x, double *y) {
    SPAR_STREAM
    for (int first = 0; first < matrix->rows; first += BLOCK_ROWS)
        multiply_rows(matrix, x, first, matrix->rows - first < BLOCK_ROWS ? matrix->rows - first : BLOCK_ROWS,
                      &y[first]);
}

SPAR_VARIANT(multiply, "acc_type=gpu") void multiply_on_gpu(const struct matrix *matrix, const double *x, double *y) {
    SPAR_GPU_WITH(extent(x[matrix->rows]))
    for (int row = 0; row < matrix->rows; row++) y[row] = row_product(matrix, x, row);
}

static double dot(int n, const double a[n], const double b[n]) {
    double sum = 0;
    for (int i = 0; i < n; i++) sum += a[i] * b[i];
    return sum;
}

struct outcome solve(const struct matrix *matrix, const double *b, double *x, double tolerance, int most_iterations) {
    int n = matrix->rows, iterations = 0;
    double *residual = allocate(n, sizeof *x), *direction = allocate(n, sizeof *x), *image = allocate(n, sizeof *x);
    for (int i = 0; i < n; i++) x[i] = 0, residual[i] = direction[i] = b[i];
    double first = dot(n, b, b), square = first, curvature = first;
    for (; iterations < most_iterations && square > tolerance * tolerance * first; iterations++) {
        multiply(matrix, direction, image);
        if (!((curvature = dot(n, direction, image)) > 0)) break;
        double step = square / curvature, last = square;
        square = 0;
        for (int i = 0; i < n; i++) residual[i] -= step * image[i], square += residual[i] * residual[i];
        double turn = square / last;
        for (int i = 0; i < n; i++) x[i] += step * direction[i], direction[i] = residual[i] + turn * direction[i];
    }
    free(residual), free(direction), free(image);
    return (struct outcome){iterations, sqrt(square / first), curvature > 0};
}
