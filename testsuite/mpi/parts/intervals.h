/* Counts the calls that overlap on all ranks, which read one clock on one host. */
#ifndef INTERVALS_H
#define INTERVALS_H

#include "common.h"

struct interval {
    double start, end;
};

static inline struct interval timed_sleep(int microseconds) {
    double start = observe_wall_seconds();
    observe_sleep(microseconds);
    return (struct interval){start, observe_wall_seconds()};
}

enum { CALLS = 60 };

static inline int most_at_once(const struct interval calls[CALLS]) {
    int most = 0;
    for (int i = 0; i < CALLS; i++) {
        int count = 0;
        for (int k = 0; k < CALLS; k++) count += calls[k].start <= calls[i].start && calls[i].start < calls[k].end;
        if (count > most) most = count;
    }
    return most;
}

#endif
