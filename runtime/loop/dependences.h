/* Decides, for one run of a loop, what the compiler left open: see spar/abi-dependences.h.  */
#ifndef SPAR_LOOP_DEPENDENCES_H
#define SPAR_LOOP_DEPENDENCES_H

#include "loop/steps.h"

bool check_open_pairs(const struct spar_loop *loop, void *context, struct steps *steps);

/* Whether the iterations of this run may overlap.  If not, one line on stderr says why, once for each loop, and
   STEPS is set.  It is null for a loop that is to be fused.  */
static inline bool has_independent_iterations(const struct spar_loop *loop, void *context, struct steps *steps) {
    return !loop->dependences || check_open_pairs(loop, context, steps);
}

#endif
