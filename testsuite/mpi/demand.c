/* Left to itself, the runtime keeps cheap items on rank 0, and gives a slow rank less. */
/* { dg-spar-compare mpi } */
/* { dg-set-target-env-var SPAR_SEND "auto" } */
/* { dg-require unsanitized } */
#include "parts/intervals.h"

static _Thread_local int known_rank = -1;

SPAR_STAGE static int cheap(void) {
    if (known_rank < 0) known_rank = observe_rank();
    return known_rank;
}

static void cheap_items(void) {
    enum { ITEMS = 2000000 };
    long sent = 0;
#pragma spar stream
    for (int i = 0; i < ITEMS; i++) sent += cheap() != 0;
    observe_expect(sent < ITEMS / 20, "cheap items stay on rank 0");
}

SPAR_STAGE static int uneven(void) {
    if (observe_parallel()) observe_sleep(observe_rank() == 2 ? 40000 : 4000);
    return observe_rank();
}

static void slow_rank(void) {
    int counts[3] = {0};
#pragma spar stream
    for (int i = 0; i < 800; i++) counts[uneven()]++;
    fprintf(stderr, "items by rank: %d %d %d\n", counts[0], counts[1], counts[2]);
    observe_expect(counts[0] && counts[1] && counts[2], "every rank works");
    observe_expect(2 * counts[2] < counts[1], "the slow rank gets less");
}

SPAR_STAGE_WITH("replicate(24)")
static struct interval wait_long(int *rank) {
    *rank = observe_rank();
    return timed_sleep(observe_parallel() ? 100000 : 0);
}

static void replicas(void) {
    struct interval calls[CALLS];
    int ranks = 0;
#pragma spar stream
    for (int i = 0; i < CALLS; i++) {
        int rank;
        calls[i] = wait_long(&rank);
        ranks |= 1 << rank;
    }
    observe_expect(most_at_once(calls) > 12 && most_at_once(calls) <= 24, "replicate(24) has more calls than workers");
    observe_expect(ranks == 7, "all ranks share the replicas");
}

int main(void) {
    replicas();
    cheap_items();
    slow_rank();
    puts("done");
}
