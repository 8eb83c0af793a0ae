/* Times many runs of one short stream, once the ranks are up. */
#define _POSIX_C_SOURCE 200809L
#include "count.h"
#include "restart.h"

static void iterate(int runs, int items, int microseconds, double state[LENGTH]) {
    for (int run = 0; run < runs; run++) {
        double sums[LENGTH] = {0};
#pragma spar stream reduce(+: sums[LENGTH])
        for (int item = 0; item < items; item++) contribute(item, microseconds, state, sums);
        advance(state, sums);
    }
}

int main(int argc, char **argv) {
    if (argc != 3 && argc != 4) errx(EXIT_FAILURE, "usage: %s ITEMS RUNS [MICROSECONDS]", argv[0]);
    int items = parse_count(argv[1]), runs = parse_count(argv[2]), microseconds = argc == 4 ? parse_count(argv[3]) : 0;
    double state[LENGTH] = {0};
    iterate(WARM_UP_RUNS, items, microseconds, state);
    long long start = nanoseconds();
    iterate(runs, items, microseconds, state);
    report_time_since(start);
    print_state(state);
}
