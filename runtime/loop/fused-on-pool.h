/* Adjacent loops take turns on strips of their iterations, so that a later one finds the earlier ones' data in the cache.  */
#ifndef SPAR_LOOP_FUSED_ON_POOL_H
#define SPAR_LOOP_FUSED_ON_POOL_H

#include <spar/abi.h>

/* Runs two or more of the loops from number FIRST on, if it can and that may pay.  Returns how many it has run.  */
int64_t run_fused_on_pool(const struct spar_fusion *fusion, void *const *contexts, int64_t first, uint64_t iterations);

#endif
