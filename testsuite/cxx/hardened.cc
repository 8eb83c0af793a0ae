/* The library's assertions hide neither an element's place nor a range. */
/* { dg-spar-compare threads gpu } */
/* { dg-options "-D_GLIBCXX_ASSERTIONS" } */
#include <array>
#include <cstdio>
#include <vector>

[[spar::stage]] static void square(long &value) { value *= value; }

int main() {
    std::vector<long> values(3000, 3);
    std::array<long, 4> weights = {{1, 2, 3, 4}};
#pragma spar gpu
    for (size_t i = 0; i < values.size(); i++) values[i] += weights[i % 4] * long(i);
#pragma spar stream
    for (size_t i = 0; i < values.size(); i++) square(values[i]);
    long total = 0;
    for (long value : values) total += value;
    std::printf("%ld %ld\n", total, values.back());
}
