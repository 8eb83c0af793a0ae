#ifndef SPAR_LOOP_LOOP_H
#define SPAR_LOOP_LOOP_H

#include "loop/blocks.h"
#include "loop/copies.h"

/* Runs a loop on this process's device, or else on its pool.  */
void run_loop_here(const struct spar_loop *loop, void *context);

/* What a rank's share of a loop leaves, besides its context.  */
struct share_outcome {
    int error;              /* errno, or ERRNO_NOT_SET */
    struct contexts blocks; /* these have the reductions, in place of the context */
    size_t block_count;
};

/* The same for such a share.  If it has BLOCKS, they are not merged.  */
struct share_outcome run_share_here(const struct spar_loop *loop, void *context, const struct blocks *blocks);

/* What this folder asks of distribute/, which builds on it.  */
struct loop_distributor {
    /* Runs a distributed loop, or any loop while the thread has data on other ranks.  The loop has some iterations.
       False, with all data back on this rank, if the caller must run it instead.  */
    bool (*run)(const struct spar_loop *loop, void *context);
};

/* Call from a constructor.  */
void register_loop_distributor(const struct loop_distributor *table);

#endif
