/* The root's table of which rank has which bytes, and the work that it plans for each.  The claim on the ranks guards
   it. */
#ifndef SPAR_DISTRIBUTE_OWNERS_H
#define SPAR_DISTRIBUTE_OWNERS_H

#include "distribute/orders.h"
#include "distribute/shares.h"
#include "memory/remote.h"

struct holder {
    state_map states; /* ON_BOTH for a copy; CHANGED or CHANGED_IN_PART for what it owns, and the root lacks */
    LIST_OF(struct mirrored) mirrors;

    /* For its next order. */
    bool has_new_mirrors;
    LIST_OF(struct stretch) write_backs;
    LIST_OF(struct move) moves;
    LIST_OF(struct byte_range) snapshots;
};

extern struct owners {
    struct remote_copies all;
    LIST_OF(struct holder) ranks; /* the root has only moves */
} owners;

/* Each plans some work, and updates the table as if it were done. */

/* What is in one of `states` on its owner goes to the root. */
void plan_write_backs(struct byte_range range, unsigned states);
void forget_copies(struct byte_range range);

/* The write-backs that must be complete before the run. */
void plan_write_backs_for(const struct split *split);
void plan_run(const struct split *split);

/* Gives a rank room for a share, and takes away the mirrors that are then of no use. */
void plan_mirrors(struct holder *holder, const struct share *share);

#endif
