/* A cheap loop on few workers can take longer to inspect than to run in order.  Each thread keeps the score of its
   loops, by the address of what describes the inspection.  */
#ifndef SPAR_LOOP_TRIALS_H
#define SPAR_LOOP_TRIALS_H

#include <stdbool.h>
#include <stdint.h>

bool is_faster_in_order(const void *key, uint64_t iterations);

/* After an inspection, and after the parallel run that it has allowed.  */
void begin_trial(const void *key, uint64_t iterations, int64_t inspection_nanoseconds);
void end_trial(const void *key, int64_t run_nanoseconds);

#endif
