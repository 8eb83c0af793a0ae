/* What cannot travel keeps its stage on rank 0. */
/* { dg-spar-compare mpi } */
/* { dg-output {spar: [^\n]*exception of the program's or a library's own type} } */
#include <cstdio>
#include <list>

struct too_large {
    int value;
};

[[spar::stage]] static int checked(int value) {
    if (value > 20) throw too_large{value};
    return value;
}

[[spar::stage]] static size_t length(const std::list<int> &all) { return all.size(); }

int main() {
#pragma spar stream
    for (int i = 0; i < 10; i++) {
        std::list<int> all(size_t(i), 1); /* { dg-warning "'std::list' cannot travel" } */
        std::printf("%zu\n", length(all));
    }
    try {
#pragma spar stream
        for (int i = 0; i < 40; i++) std::printf("%d\n", checked(i));
    } catch (const too_large &e) {
        std::printf("%d is too large\n", e.value);
    }
}
