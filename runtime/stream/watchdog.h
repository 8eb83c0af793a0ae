/* Generated code never says that it blocks.  So one idle thread, the watchdog, looks at the running calls from time to
   time, and only while one of them could be holding an item back.  These functions need the run's lock. */
#ifndef SPAR_STREAM_WATCHDOG_H
#define SPAR_STREAM_WATCHDOG_H

#include "stream/run.h"

bool needs_watching(const struct run *run);

/* Marks the calls that are late, passes on what they have finished, and cuts them short. */
void look_at_calls(struct run *run, int64_t now);

/* How long to wait before the next look.  Looks grow rare while they find nothing. */
int64_t next_tick(struct run *run);

#endif
