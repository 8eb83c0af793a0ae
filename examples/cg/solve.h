#ifndef SOLVE_H
#define SOLVE_H

#include <stdbool.h>

#include "matrix.h"

/* y = matrix x, by the variant that suits the machine.  The two vectors do not overlap. */
void multiply(const struct matrix *matrix, const double *x, double *y);

struct outcome {
    int iterations;
    double residual; /* relative to b */
    bool is_definite;
};

/* Solves matrix x = b by conjugate gradients.  x starts at zero. */
struct outcome solve(const struct matrix *matrix, const double *b, double *x, double tolerance, int most_iterations);

#endif
