/* Marked loops over containers, value classes and lambdas, in templates and members. */
/* { dg-spar-compare threads gpu } */
/* { dg-options "-std=c++20" } */
/* { dg-spar-kernels 6 } */
#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <cstdio>
#include <span>
#include <vector>

struct vec2 {
    double x, y;
    vec2 operator+(const vec2 &other) const { return {x + other.x, y + other.y}; }
    double norm() const { return std::sqrt(x * x + y * y); }
};

template <typename T, typename F> static void transform(std::span<T> values, F change) {
#pragma spar gpu
    for (T &value : values) value = change(value);
}

class grid {
  public:
    explicit grid(int side) : side(side), cells(size_t(side * side)) { fill(); }
    long count_above(float least) {
#pragma spar gpu reduce(+ : count)
        for (size_t i = 0; i < cells.size(); i++) count += cells[i] > least;
        return count;
    }

  private:
    void fill() {
#pragma spar gpu collapse(2)
        for (int y = 0; y < side; y++)
            for (int x = 0; x < side; x++) cells[size_t(y * side + x)] = float(std::max(x, y) % 7);
    }
    int side;
    long count = 0;
    std::vector<float> cells;
};

int main() {
    std::vector<vec2> points(1000, {1, 2});
    std::vector<double> norms(points.size());
    const std::array<vec2, 2> shifts = {{{3, 4}, {-1, 0.5}}};
#pragma spar gpu
    for (size_t i = 0; i < points.size(); i++) norms[i] = (points[i] + shifts[i % 2] + vec2{double(i), 0}).norm();
    const double scale = 0.25;
    transform(std::span(norms), [scale](double value) { return value * scale; });

    std::vector<std::complex<double>> waves(norms.size());
#pragma spar gpu
    for (size_t i = 0; i < waves.size(); i++)
        waves[i] = std::complex<double>(norms[i], 1) *
                       std::complex<double>(i == 111 ? HUGE_VAL : 0.3, i == 111 ? NAN : double(i)) +
                   2.0;
#pragma spar gpu
    for (auto at = norms.begin(); at != norms.end(); ++at) *at += 1;
    for (size_t i = 0; i < norms.size(); i += 111)
        std::printf("%a %a %a\n", norms[i], waves[i].real(), waves[i].imag());
    std::printf("%ld\n", grid(50).count_above(3));
}
