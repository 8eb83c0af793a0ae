/* A marked loop may make objects, and the first iteration that throws is the one that leaves it. */
/* { dg-spar-compare threads } */
#include <cstdio>
#include <numeric>
#include <stdexcept>
#include <string>
#include <vector>

int main() {
    std::vector<long> sums(500), table(300, 2);
#pragma spar gpu
    for (size_t i = 0; i < sums.size(); i++) {
        std::vector<long> terms(i % 17, long(i));
        sums[i] = std::accumulate(terms.begin(), terms.end(), long(std::to_string(i).size()));
    }
    try {
#pragma spar gpu
        for (size_t i = 0; i < sums.size(); i++)
            sums[i] *= table.at(i == 100 ? 999 : i % 300); /* { dg-warning "in order" } */
    } catch (const std::out_of_range &e) {
        std::puts(e.what());
    }
    std::printf("%ld\n", std::accumulate(sums.begin(), sums.end(), 0L));
}
