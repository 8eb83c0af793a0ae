#ifndef SPAR_LOOP_LOOP_H
#define SPAR_LOOP_LOOP_H

#include <spar/abi.h>

/* Runs a loop of the current version on this process's device, or else on its pool.  */
void run_loop_here(const struct spar_loop *loop, void *context);

#endif
