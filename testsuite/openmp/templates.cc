/* OpenMP's loops in templates and members; those over iterators, or in a constructor, stay with libgomp. */
/* { dg-spar-compare threads gpu } */
/* { dg-options "-fopenmp -foffload=disable -fspar-openmp" } */
/* { dg-spar-kernels 4 } */
#include <cstdio>
#include <vector>

template <typename T> struct series {
    std::vector<T> terms;

    explicit series(int count) : terms(size_t(count)) {
#pragma omp parallel for
        for (int i = 0; i < count; i++) terms[size_t(i)] = T(i % 5);
    }
    void scale(T factor) {
#pragma omp parallel for firstprivate(factor)
        for (size_t i = 0; i < terms.size(); i++) terms[i] *= factor;
#pragma omp parallel for
        for (auto at = terms.begin(); at < terms.end(); ++at) *at += 1;
    }
    T sum() const {
        T total = 0;
#pragma omp parallel for reduction(+ : total)
        for (size_t i = 0; i < terms.size(); i++) total += terms[i];
        return total;
    }
};

int main() {
    series<long> whole(1000);
    series<double> real(300);
    whole.scale(3);
    real.scale(0.5);
    std::printf("%ld %g\n", whole.sum(), real.sum());
}
