/* Each part of a complex sum must be its own old value, plus other terms. */
/* { dg-options "-fspar-backend=threads" } */
#include <complex>

using number = std::complex<double>;

number values[1000];

number drops_part(number z) {
#pragma spar gpu reduce(+ : z)
    for (int i = 0; i < 1000; i++) z = z.real() + number(i, 1); /* { dg-error "cannot merge" } */
    return z;
}

number swaps_parts(number z) {
#pragma spar gpu reduce(+ : z)
    for (int i = 0; i < 1000; i++) z = number(z.imag() + i, z.real()); /* { dg-error "cannot merge" } */
    return z;
}

number mixes_parts(number z) {
#pragma spar gpu reduce(+ : z)
    for (int i = 0; i < 1000; i++) z += z.imag(); /* { dg-error "cannot merge" } */
    return z;
}

number doubles(number z) {
#pragma spar gpu reduce(+ : z)
    for (int i = 0; i < 1000; i++) z += z + values[i]; /* { dg-error "cannot merge" } */
    return z;
}

number sets_part(number z) {
#pragma spar gpu reduce(+ : z)
    for (int i = 0; i < 1000; i++) z.imag(i); /* { dg-error "cannot merge" } */
    return z;
}
