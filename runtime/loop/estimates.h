/* Affine arithmetic on a loop's formulas: one pass, with no regard for conditions.  It costs a tenth of a walk (pieces.h), and
   most runs need no more to show their touches apart.  */
#ifndef SPAR_LOOP_ESTIMATES_H
#define SPAR_LOOP_ESTIMATES_H

#include "loop/touches.h"

/* A value is the sum of its strides times the counters, and of something from `low` to `high`.  */
struct estimate {
    bool is_known; /* and within 64 bits, for any counters */
    int64_t stride[SPAR_LOOP_DIMENSIONS];
    int64_t low, high;
    int64_t least, most; /* over all counters */
};

/* An argument is read when the first formula that needs it is.  */
struct estimator {
    const struct spar_dependences *test;
    const uint64_t *count, *values;
    struct estimate *estimates; /* room for each formula's */
    int64_t done;
};

/* Returns false if it cannot tell.  Otherwise REACH holds all that the touch reaches, and perhaps more.  It is no estimate if
   the touch is always made, and at one place.  */
bool estimate_reach(struct estimator *estimator, const struct spar_touch *touch, struct reach *reach);

#endif
