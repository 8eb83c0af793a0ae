/* What the runtime keeps about each kernel, for good: its builds, and its latest runs.  */
#ifndef SPAR_LOOP_BUILDS_H
#define SPAR_LOOP_BUILDS_H

#include <pthread.h>
#include <spar/abi.h>

#include "core/wait.h"
#include "loop/kernel-ops.h"

enum { PAST_RUNS = 8 };

struct kernel_record {
    pthread_mutex_t build_lock; /* held while a form is built; a finished one is read without it */
    struct build *_Atomic builds[SPAR_KERNEL_FORMS];
    atomic_bool has_offsets;
    atomic_bool has_differed; /* under SPAR_CHECK */
    light_lock runs_lock;     /* guards the rest */
    unsigned run_count, good_count;
    struct past_run *runs[PAST_RUNS];
    void *good_numbers[PAST_RUNS]; /* of rows whose questions all had good answers */
    struct tuning *tunings;
    bool is_in_formulas[]; /* by argument */
};

struct kernel_record *kernel_record(const struct spar_kernel *kernel);

/* Builds a kernel on first use.  A failure is remembered, and reported again.  */
struct spar_built_kernel *device_kernel(const struct spar_kernel *kernel, unsigned form, struct spar_fault *fault);

#endif
