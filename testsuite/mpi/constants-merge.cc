/* A merge function may use another file's constant.  The loop is distributed if every rank makes that alike. */
/* { dg-spar-compare mpi } */
/* { dg-additional-sources "parts/constants.cc" } */
#include <cstdio>
#include <list>

extern const std::list<int> fixed_elsewhere;

struct total {
    long sum;
};

static void merge_fixed(total *into, total *from) { into->sum += from->sum * long(fixed_elsewhere.size() - 2); }

int main() {
    total all = {0};
#pragma spar gpu distribute reduce(merge_fixed: all)
    for (int i = 0; i < 1000; i++) all.sum += i;
    std::printf("%ld\n", all.sum);
}
