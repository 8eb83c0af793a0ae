/* The program's memory that one run of a loop may touch.  A device takes one range for each pointer; this keeps the
   planes and columns of an array apart, so that ranks can own them.  */
#ifndef SPAR_LOOP_FOOTPRINT_H
#define SPAR_LOOP_FOOTPRINT_H

#include "loop/fills.h"
#include "loop/launch.h"

/* A pointer that the loop follows.  */
struct followed_pointer {
    enum { POINTER_IN_CODE, POINTER_IN_CONTEXT, POINTER_IN_MEMORY } holder;
    uintptr_t place; /* an offset in the context, or an address */
    uintptr_t value;
    struct byte_range reach;
};

/* A value in memory from which the ranges follow.  */
struct premise {
    struct byte_range place;
    uint64_t value;
};

/* Starts zeroed.  */
struct footprint {
    state_map reads;  /* ON_BOTH: the bytes whose values it needs */
    state_map writes; /* CHANGED where it writes every byte, else CHANGED_IN_PART */
    LIST_OF(struct followed_pointer) pointers;
    LIST_OF(struct premise) premises; /* in the order in which they can be read */
};

/* The loop has a kernel, and at least one iteration.  Returns null, or the reason why its footprint is not known.  */
const char *find_footprint(const struct spar_loop *loop, void *context, struct footprint *footprint);
void footprint_release(struct footprint *footprint);

/* For find_ranges.  The lattice, if there is one, holds all that an access touches within its hull.  */
bool is_in_footprint(const struct spar_loop *loop, const struct spar_access *access);
void footprint_add(struct footprint *footprint, int64_t flags, struct byte_range hull, const struct lattice *lattice);
void footprint_add_fills(struct footprint *footprint, const struct fills *fills);

#endif
