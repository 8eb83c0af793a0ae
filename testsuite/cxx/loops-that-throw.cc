/* A marked loop may make objects, and a handler sees nothing of the iterations after the one that throws. */
/* { dg-spar-compare threads mpi } */
#include <cstdio>
#include <numeric>
#include <stdexcept>
#include <string>
#include <vector>

static void show(const char *name, const std::vector<long> &values) {
    std::printf("%s %ld\n", name, std::accumulate(values.begin(), values.end(), 0L));
}

static long weigh(long count) {
    std::vector<long> terms(count, 3);
    for (int round = 0; round < 200; round++)
        for (long &term : terms) term = term * 7 % 1009;
    return std::accumulate(terms.begin(), terms.end(), 0L);
}

static long count_at(long i) { return i == 321 ? -1 : i % 17; }

static void fill(std::vector<long> &sums) {
#pragma spar gpu
    for (size_t i = 0; i < sums.size(); i++) sums[i] += weigh(count_at(i));
}

static long add_up(long count) {
    long total = 0;
#pragma spar gpu reduce(+ : total)
    for (long i = 0; i < count; i++) total += weigh(count_at(i));
    return total;
}

int main() {
    std::vector<long> sums(500), table(300, 2);
#pragma spar gpu
    for (size_t i = 0; i < sums.size(); i++) sums[i] = weigh(i % 17) + long(std::to_string(i).size());
    show("none", sums);
    try {
#pragma spar gpu
        for (size_t i = 0; i < sums.size(); i++)
            sums[i] *= table.at(i == 100 ? 999 : i % 300); /* { dg-warning "in order" } */
    } catch (const std::out_of_range &e) {
        show(e.what(), sums);
    }
    try {
        fill(sums);
    } catch (const std::length_error &) {
        show("callee", sums);
    }
    try {
#pragma spar gpu collapse(2)
        for (int y = 0; y < 20; y++)
            for (int x = 0; x < 25; x++) sums[y * 25 + x] -= weigh(count_at(y * 25 + x));
    } catch (const std::length_error &) {
        show("collapsed", sums);
    }

    long total = 0;
    try {
        std::printf("%ld\n", add_up(300));
#pragma spar gpu reduce(+ : total)
        for (long i = 0; i < 500; i++) total += weigh(count_at(i));
    } catch (const std::length_error &) {
        std::printf("reduced %ld\n", total);
    }

    std::vector<std::string> names(500, "a name that does not fit in the object");
    long room[8], *scratch = room, used = 8;
    try {
#pragma spar gpu private(scratch[used])
        for (long i = 0; i < 500; i++) {
            for (long k = 0; k < used; k++) scratch[k] = weigh(count_at(i)) + k;
            names[i] = std::string(40, 'x') + std::to_string(scratch[i % used]);
        }
    } catch (const std::length_error &) {
        for (const std::string &name : names) std::puts(name.c_str());
    }
}
