/* How one run of a loop is split: each rank's iterations, and the memory that they touch. */
#ifndef SPAR_DISTRIBUTE_SHARES_H
#define SPAR_DISTRIBUTE_SHARES_H

#include "loop/blocks.h"
#include "loop/footprint.h"

struct share {
    uint64_t first, count;      /* of the counters of level 0 */
    struct blocks blocks;       /* none, unless the root is to merge them one by one */
    struct footprint footprint; /* without constants, and without the writes that are contested */
    state_map conflicts;
};

struct split {
    const struct spar_loop *loop;
    unsigned cluster, files;      /* their generations */
    LIST_OF(uint64_t) values;     /* the counts, and the arguments that the ranges follow from */
    LIST_OF(struct share) shares; /* by rank; a loop that is not distributed has one */
    state_map conflicts;          /* the bytes that several ranks may write */
};

/* Returns null, with the reason in *trouble, if the ranges are not known.  The result is good until the next call. */
const struct split *split_loop(const struct spar_loop *loop, void *context, const char **trouble);

/* Makes a copy of the loop's context that of a share. */
void narrow_context(const struct spar_loop *loop, void *context, const struct share *share);

#endif
