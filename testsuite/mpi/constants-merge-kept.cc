/* A loop stays on rank 0 if its merge function uses another file's constant that may differ between ranks. */
/* { dg-spar-compare mpi } */
/* { dg-additional-sources "parts/constants.cc" } */
/* { dg-output {spar: [^\n]*the loop runs on rank 0 alone, because a merge function uses a constant} } */
#include <cstdio>
#include <string>

extern const std::string process_elsewhere;

struct total {
    long sum;
};

static void merge(total *into, total *from) { into->sum += from->sum * !process_elsewhere.empty(); }

int main() {
    total all = {0};
#pragma spar gpu distribute reduce(merge: all)
    for (int i = 0; i < 1000; i++) all.sum += i;
    std::printf("%ld\n", all.sum);
}
