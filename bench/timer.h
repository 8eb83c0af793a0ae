/* For programs that time themselves.  Needs _POSIX_C_SOURCE. */
#ifndef TIMER_H
#define TIMER_H

#include <stdio.h>
#include <time.h>

static inline long long nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000LL + now.tv_nsec;
}

/* Prints the line that the driver reads. */
static inline void report_time_since(long long start) { fprintf(stderr, "own-timer: %lld\n", nanoseconds() - start); }

#endif
