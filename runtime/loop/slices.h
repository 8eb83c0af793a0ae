/* A long run on the pool goes in slices while the device starts, so that the device can take the rest.  */
#ifndef SPAR_LOOP_SLICES_H
#define SPAR_LOOP_SLICES_H

#include <spar/abi.h>

/* Returns where the slice that starts at that value of level 0's counter should end.  */
uint64_t end_of_slice(const struct spar_loop *loop, const void *context, uint64_t first);

void run_slice(const struct spar_loop *loop, void *context, uint64_t first, uint64_t end);

#endif
