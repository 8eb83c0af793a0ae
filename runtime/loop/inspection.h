/* Runs a loop's inspector on the pool, to learn whether its iterations meet.  See spar/abi-updates.h.  */
#ifndef SPAR_LOOP_INSPECTION_H
#define SPAR_LOOP_INSPECTION_H

#include <spar/abi.h>

enum inspection_verdict {
    PLACES_APART,
    PLACES_SHARED, /* one iteration writes what another reads or writes */
    PLACES_UNKNOWN /* they depend on what the loop itself writes */
};

/* The host has the memory that the inspector reads.  */
enum inspection_verdict inspect_places(const struct spar_loop *loop, void *context, uint64_t iterations);

#endif
