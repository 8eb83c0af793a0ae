/* Runs a loop whose iterations add to floating-point numbers in common, with the sequential bits.  */
#ifndef SPAR_LOOP_ORDERED_SUMS_H
#define SPAR_LOOP_ORDERED_SUMS_H

#include <spar/abi.h>
#include <stdbool.h>

bool can_log_sums(const struct spar_loop *loop);
void run_logging_sums(const struct spar_loop *loop, void *context, uint64_t iterations);

#endif
