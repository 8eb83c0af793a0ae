/* How many items a call takes, how wide the window is and how many threads work, from the measured cost of an item. */
#ifndef SPAR_STREAM_PACE_H
#define SPAR_STREAM_PACE_H

#include "stream/run.h"

enum { SPANS_PER_THREAD = 8, MOST_SPAN = 8192, MOST_BATCH = 1024 /* for another rank, or a graph */ };

void meter_add(struct meter *meter, int64_t nanoseconds, unsigned items);

/* In nanoseconds; 0 until it is measured. */
static inline float item_cost(const struct meter *meter) {
    return meter->items ? meter->nanoseconds / meter->items : 0;
}

/* Sets run->pace. */
void pace_update(struct run *run);

/* In nanoseconds, of a recent item. */
float pace_cost_after_source(const struct run *run);

/* How long a call on `count` items may take before others should step in. */
int64_t pace_patience(const struct run *run, const struct meter *meter, unsigned count);

#endif
