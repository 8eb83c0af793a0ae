/* Chooses a phase's kernel, and the shape of its work-groups: by a model, and on a GPU then by timing.  */
#ifndef SPAR_LOOP_SHAPES_H
#define SPAR_LOOP_SHAPES_H

#include "loop/phases.h"

struct shaped_launch {
    const struct spar_kernel *kernel;
    struct spar_grid grid;
    struct tuning *timed_for; /* null, or what wants to know how long it takes */
};

struct shaped_launch choose_shape(const struct phase *phase, bool may_try);

/* The time is infinite if the kernel could not be run.  */
void note_shape_time(const struct phase *phase, struct tuning *tuning, double nanoseconds);

#endif
