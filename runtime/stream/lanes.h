/* Runs the items of a call several at a time, in a form of its part that has vector lanes. */
#ifndef SPAR_STREAM_LANES_H
#define SPAR_STREAM_LANES_H

#include "stream/run.h"
#include "core/settings.h"
#include <spar/abi.h>

/* Stands in for the function of a part that has forms, in this thread's current call. */
spar_part_function run_in_lanes;

/* For the handler of a fault.  Returns unless this thread is in lanes; then the items start again, one by one. */
void give_up_lanes(void);

static inline bool has_lanes(const struct spar_part *part) {
    return part->forms && *part->forms;
}

static inline spar_part_function *function_of(const struct spar_part *part) {
    return part->wide && *part->wide && widest_instructions() >= SPAR_AVX2 ? *part->wide : part->run;
}

#endif
