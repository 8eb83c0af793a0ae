/* Loops that are split over the ranks.  docs/runtime.md describes how. */
#ifndef SPAR_DISTRIBUTE_DISTRIBUTE_H
#define SPAR_DISTRIBUTE_DISTRIBUTE_H

#include <spar/abi.h>
#include <stdbool.h>

/* Runs a distributed loop, or any loop while the thread has data on other ranks; it has some iterations.  False, with all
   data on the root, if the caller must run it instead. */
bool run_among_ranks(const struct spar_loop *loop, void *context);

#endif
