/* Works out where linked footprints lie, for given values of their parameters. */
#ifndef SPAR_FOOTPRINTS_EVALUATE_H
#define SPAR_FOOTPRINTS_EVALUATE_H

#include "footprints/link.h"

enum area_flag {
    AREA_IS_LOST = 1,      /* not even its start is known */
    AREA_IS_OPEN = 2,      /* it goes on for an unknown length, or lies an unknown way off */
    AREA_IS_ARRAY = 4,     /* it lies somewhere in these bytes */
    AREA_VARIES = 8,       /* with a level, and not by a stride; the pattern is then of no use */
    AREA_IS_DATA = 16,     /* that is because of what is loaded */
    AREA_IS_LOOKED_UP = 32 /* from a table, in which a value may well come twice */
};

/* The pattern of the first iteration or item, and how far each level's next one lies.  `item_stride` is the first. */
struct area {
    struct spar_pattern pattern;
    ptrdiff_t strides[SPAR_LOOP_DIMENSIONS];
    uintptr_t base;
    unsigned flags;
};

/* Gives an area for each touch, and then one for the start of each territory.  The first `levels` parameters stand for any count from 0 up. */
void evaluate_footprints(const struct linked_footprints *footprints, const size_t *values, int levels,
                         struct area *areas);

static inline size_t area_count(const struct linked_footprints *footprints) {
    return footprints->touches.count + footprints->roots.count;
}

/* Whether the one may lie in a global of unknown place, as after a link with -s, and the other is that global. */
bool may_be_unplaced_global(const struct linked_footprints *footprints, const struct area *first,
                            const struct area *second);

static inline bool is_fixed(const struct area *area) {
    return !(area->flags & AREA_VARIES) && !area->strides[0] && !area->strides[1] && !area->strides[2];
}

#endif
