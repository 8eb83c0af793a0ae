/* A complex sum may be taken part by part. */
/* { dg-spar-compare threads gpu } */
#include <cmath>
#include <complex>
#include <cstdio>

using number = std::complex<double>;

int main() {
    number whole(1, 2), real(3, 4), each(5, 6), fused(7, 8), guarded(9, 1), inner(2, 3), bins[4] = {};
#pragma spar gpu reduce(+ : whole, real, each, fused, guarded, bins)
    for (int i = 0; i < 3000; i++) {
        whole = number(whole.real() + i, whole.imag() - 1);
        real = double(i) + real;
        each.imag(each.imag() + i);
        fused = number(std::fma(i, 2, fused.real()), fused.imag());
        guarded = i % 3 ? guarded + number(1, i) : guarded;
        bins[i % 4].imag(bins[i % 4].imag() + 1);
        for (int k = 0; k < i % 5; k++) bins[k] -= number(k, 1);
    }
#pragma spar gpu reduce(+ : inner)
    for (int i = 0; i < 30; i++) {
#pragma spar gpu reduce(+ : inner)
        for (int k = 0; k < 100; k++) inner += number(i, k);
    }
    for (number sum : {whole, real, each, fused, guarded, inner, bins[1]})
        std::printf("%g %g\n", sum.real(), sum.imag());
}
