/* A footprint as a regular pattern: so many bytes at `start + offset`, and again after each step of each loop around the
   access.  Its expressions have no counters, and are of type sizetype. */
#ifndef SPAR_EFFECTS_FOOTPRINTS_PATTERNS_H
#define SPAR_EFFECTS_FOOTPRINTS_PATTERNS_H

#include "effects/footprints/footprints.h"
#include "spar/abi-claims.h"

struct pattern {
    tree start;
    HOST_WIDE_INT offset;
    tree bytes;
    unsigned step_count;
    struct {
        tree stride, count;
    } steps[SPAR_PATTERN_STEPS];
    tree item_stride; /* from one of a stream's items to the next, unless it varies */

    bool is_lost;     /* not even the pointer that it starts from is known */
    bool is_open;     /* it goes on for an unknown length, or lies an unknown way off */
    bool is_in_list;  /* it is open, and stands for every node of a list; two lists that meet have one last node */
    bool may_overrun; /* its loop may end early, so the last steps may lie outside the object */
    bool varies;      /* with the item, and not by a stride; the expressions are then of no use */
    bool is_data;     /* that is because of what the item loads or computes, rather than its number */
};

pattern pattern_of(const footprint &made);

/* Whether the two differ only in `offset` and `bytes`. */
bool are_parallel(const pattern &first, const pattern &second);

#endif
