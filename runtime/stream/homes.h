/* Tells memory that outlives a run of a stream from memory that may end with an item. */
#ifndef SPAR_STREAM_HOMES_H
#define SPAR_STREAM_HOMES_H

#include "stream/run.h"

static inline bool is_between(const void *address, const void *low, const void *high) {
    return (uintptr_t)address - (uintptr_t)low < (uintptr_t)high - (uintptr_t)low;
}

/* Whether it lies in a static variable, or on the caller's stack.  A block on the heap may be an item's own. */
bool outlives_run(const struct run *run, const void *address);

#endif
