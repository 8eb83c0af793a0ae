/* A loop may run only once.  So if its first run is long, the two kinds of form are timed within it.  */
#ifndef SPAR_LOOP_HEATS_H
#define SPAR_LOOP_HEATS_H

#include "forms/choice.h"

/* Runs the loop on the pool.  Returns whether the rival has taken over.  */
bool run_with_heats(const struct spar_loop *loop, const struct form_choice *choice, void *context, uint64_t iterations);

#endif
