/* What SPAR_STATS and SPAR_TRACE learn of marked loops.  Call these only if the process is observed. */
#ifndef SPAR_LOOP_TALLY_H
#define SPAR_LOOP_TALLY_H

#include <spar/abi-loop.h>

#include "core/observation.h"

/* A run that began at `start` is over, or on a device has been queued. */
void tally_loop(const struct spar_loop *loop, uint64_t iterations, int64_t start, bool is_on_device);

/* One worker's part of a run on the pool. */
void trace_share_of_loop(const struct spar_loop *loop, int64_t start);

/* What moves to or from the device next does so for this loop.  */
void tally_place(const struct spar_loop *loop);

#endif
