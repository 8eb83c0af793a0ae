/* A function's static gets its value from the earliest item that comes to it, and the items overlap all the same. */
/* { dg-spar-compare threads mpi } */
#include "observe.h"
#include <cstdio>
#include <map>
#include <mutex>
#include <string>
#include <vector>

enum { ITEMS = 24 };

static unsigned stir(unsigned x) { return x * 69069 >> 8; }

static unsigned look_up(int i) {
    static const std::vector<unsigned> table = [] { return std::vector<unsigned>{stir(1), stir(2), stir(3)}; }();
    static const std::map<std::string, int> names = {{"even", 1}, {"odd", 2}};
    return table[i % 3] + names.at(i % 2 ? "odd" : "even");
}

/* The first item comes last. */
template <int copy> static unsigned with_first(int i) {
    observe_sleep(i ? 100 : 20000);
    static const unsigned first = stir(i + 5);
    static std::vector<unsigned> all(3, stir(i + 6));
    return first + all[i % 3];
}

static unsigned in_stage(int i) { return with_first<0>(i); }

static unsigned called_once(int i) {
    static std::once_flag flag;
    static unsigned first;
    observe_sleep(i ? 100 : 20000);
    std::call_once(flag, [&] { first = stir(i + 7); });
    return first + i;
}

int main() {
    std::vector<unsigned> out(ITEMS);
#pragma spar stream stage(look_up)
    for (int i = 0; i < ITEMS; i++) std::printf("%u\n", look_up(i));
#pragma spar stream stage(in_stage)
    for (int i = 0; i < ITEMS; i++) std::printf("%u\n", in_stage(i));
#pragma spar stream stage(called_once)
    for (int i = 0; i < ITEMS; i++) std::printf("%u\n", called_once(i));
#pragma spar gpu
    for (int i = 0; i < ITEMS; i++) out[i] += with_first<1>(i);
    for (unsigned x : out) std::printf("%u\n", x);
}
