/* A reduced std::complex holds only a part of the result. */
/* { dg-options "-fspar-backend=gpu" } */
#include <complex>

using number = std::complex<double>;

number values[1000];

number horner(number z) {
#pragma spar gpu reduce(+ : z)
    for (int i = 0; i < 1000; i++) z = z * values[i] + 1.0; /* { dg-error "cannot merge what this does with 'z'" } */
    return z;
}

void running_sums(number z) {
#pragma spar gpu reduce(+ : z)
    for (int i = 0; i < 1000; i++) {
        z += values[i];
        values[i] = z; /* { dg-error "'z' holds only a part" } */
    }
}

number product(number z) {
#pragma spar gpu reduce(* : z) /* { dg-error "cannot reduce a complex product" } */
    for (int i = 0; i < 1000; i++) z *= values[i];
    return z;
}
