/* A std::complex is reduced as a complex number of C is. */
/* { dg-spar-compare threads gpu } */
/* { dg-spar-kernels 3 } */
#include <complex>
#include <cstdio>
#include <vector>

int main() {
    std::vector<std::complex<double>> values;
    for (int i = 0; i < 3000; i++) values.emplace_back(i % 7, i % 5 - 3);
    std::complex<double> sum(1, 2), dot = 0;
    std::complex<float> bins[4] = {};
#pragma spar gpu reduce(+ : sum, dot)
    for (size_t i = 0; i < values.size(); i++) {
        sum += values[i];
        dot = dot - values[i] * std::conj(values[i / 2]) + 1.0;
    }
#pragma spar gpu reduce(+ : bins)
    for (int i = 0; i < 3000; i++) bins[i % 4] += std::complex<float>(float(i % 3), 1);
    std::printf("%g %g %g %g %g %g\n", sum.real(), sum.imag(), dot.real(), dot.imag(), bins[1].real(), bins[3].imag());

    std::vector<std::complex<double>> totals(20);
#pragma spar gpu
    for (int row = 0; row < 20; row++) {
        std::complex<double> total = row;
#pragma spar gpu reduce(+ : total)
        for (int i = 0; i < 150; i++) total += values[row * 150 + i];
        totals[row] = total;
    }
    std::printf("%g %g\n", totals[7].real(), totals[19].imag());

#pragma spar stream reduce(+ : sum)
    for (int i = 0; i < 3000; i++) {
#pragma spar stage
        { sum += values[i] * values[i]; }
    }
    std::printf("%g %g\n", sum.real(), sum.imag());
}
