/* Decides, for one run of a loop, what the compiler left open: see spar/abi-dependences.h.  */
#ifndef SPAR_LOOP_DEPENDENCES_H
#define SPAR_LOOP_DEPENDENCES_H

#include <spar/abi.h>
#include <stdbool.h>

bool check_open_pairs(const struct spar_loop *loop, void *context);

/* Whether the iterations of this run may overlap.  If not, one line on stderr says why, once for each loop.  */
static inline bool has_independent_iterations(const struct spar_loop *loop, void *context) {
    return !loop->dependences || check_open_pairs(loop, context);
}

#endif
