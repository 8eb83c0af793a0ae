/* Chooses how one run of a loop with `updates` keeps its sequential result.  */
#ifndef SPAR_LOOP_UPDATES_H
#define SPAR_LOOP_UPDATES_H

#include "loop/inspection.h"

enum update_route { RUNS_ANYWHERE, RUNS_ON_POOL, RUNS_WITH_LOGS, RUNS_IN_ORDER };

/* Inspects the places where that decides.  If the run is held back, one line on stderr says why, once for each loop.  */
enum update_route route_updates(const struct spar_loop *loop, void *context, uint64_t iterations);

/* In place of run_on_pool, unless the route is in order.  */
void run_updates_on_pool(const struct spar_loop *loop, void *context, uint64_t iterations);

/* Calls the inspector, once the host has what that reads.  */
enum inspection_verdict inspect_run(const struct spar_loop *loop, void *context, uint64_t iterations);

#endif
