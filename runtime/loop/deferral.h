/* Runs a loop on the pool with its deferring runner, and then applies what that has put off.  See spar/abi-updates.h.  */
#ifndef SPAR_LOOP_DEFERRAL_H
#define SPAR_LOOP_DEFERRAL_H

#include <spar/abi.h>

void run_deferring(const struct spar_loop *loop, void *context, uint64_t iterations);

#endif
