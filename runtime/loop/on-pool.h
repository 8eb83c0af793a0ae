#ifndef SPAR_LOOP_ON_POOL_H
#define SPAR_LOOP_ON_POOL_H

#include <spar/abi.h>

/* Runs a loop of ITERATIONS in all, at least one, on the caller and on the pool's idle threads.  */
void run_on_pool(const struct spar_loop *loop, void *context, uint64_t iterations);
void run_on_workers(const struct spar_loop *loop, void *context, uint64_t iterations, unsigned workers);

/* The same on the caller alone, and on the variables themselves, as the sequential program would.  */
void run_in_order(const struct spar_loop *loop, void *context, uint64_t iterations);

#endif
