/* One step of an iterative method: every item reads the state and adds to the sums, which give the next state.  All
   values are small whole numbers, so the order of the additions does not matter. */
#ifndef RESTART_H
#define RESTART_H

#include "../timer.h"

enum { LENGTH = 16, WARM_UP_RUNS = 200, MODULUS = 1009 };

static void keep_busy(int microseconds) {
    long long end = nanoseconds() + microseconds * 1000LL;
    while (nanoseconds() < end) {}
}

__attribute__((spar_stage)) static void contribute(int item, int microseconds, const double state[LENGTH],
                                                   double sums[LENGTH]) {
    if (microseconds > 0) keep_busy(microseconds);
    for (int i = 0; i < LENGTH; i++) sums[i] += state[i] * (item + 1) + i;
}

static void advance(double state[LENGTH], const double sums[LENGTH]) {
    for (int i = 0; i < LENGTH; i++) state[i] = (unsigned)(sums[(i + 1) % LENGTH] + 1) % MODULUS;
}

static void print_state(const double state[LENGTH]) {
    for (int i = 0; i < LENGTH; i++) printf("%.0f\n", state[i]);
}

#endif
