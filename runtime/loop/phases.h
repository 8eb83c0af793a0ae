/* The launches that one run of a loop takes: see spar/abi-mapping.h.  */
#ifndef SPAR_LOOP_PHASES_H
#define SPAR_LOOP_PHASES_H

#include "loop/bindings.h"

struct phase {
    const struct spar_kernel *kernel; /* with a work-item for each point */
    struct spar_grid grid;
    const struct spar_phase_kernel *shared; /* may be null */
    struct spar_grid shared_grid;
    double trips; /* of the longest loop that it shares out */
};

struct phase phase_as_written(const struct kernel_run *run);

/* Fills in at most SPAR_MOST_PHASES.  Returns 0 if the loop must run as it is written.  */
size_t list_phases(const struct launch *launch, const struct bindings *bindings, struct phase *phases);

static inline double points_of(const struct spar_grid *grid) {
    double points = 1;
    for (unsigned d = 0; d < grid->rank; d++)
        points *= (double)grid->size[d];
    return points;
}

#endif
