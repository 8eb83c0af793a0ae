/* Each part of a complex sum must be its own old value, plus other terms. */
/* { dg-options "-fspar-backend=gpu" } */
#include <complex.h>

double complex drops_part(double complex z) {
#pragma spar gpu reduce(+ : z) /* { dg-error "cannot merge" } */
    for (int i = 0; i < 1000; i++) z = creal(z) + CMPLX(i, 1);
    return z;
}

double complex swaps_parts(double complex z) {
#pragma spar gpu reduce(+ : z) /* { dg-error "cannot merge" } */
    for (int i = 0; i < 1000; i++) z = CMPLX(cimag(z) + i, creal(z));
    return z;
}

double complex sums_each_part(double complex z) {
#pragma spar gpu reduce(+ : z)
    for (int i = 0; i < 1000; i++) z = CMPLX(creal(z) + i, cimag(z) - 1);
    return z;
}
