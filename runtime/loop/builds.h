/* What the runtime keeps about each kernel, for good: its builds, and its latest runs.  */
#ifndef SPAR_LOOP_BUILDS_H
#define SPAR_LOOP_BUILDS_H

#include <spar/abi.h>

#include "core/wait.h"
#include "loop/kernel-ops.h"

enum { PAST_RUNS = 8 };

struct pool_time {
    uint64_t key;
    double each; /* nanoseconds for an iteration */
};

struct kernel_record {

    struct build *_Atomic builds[SPAR_KERNEL_FORMS];
    atomic_bool has_offsets, starts_late;
    atomic_uint untimed_runs; /* that are to come on the pool */
    atomic_bool has_differed; /* under SPAR_CHECK */
    light_lock runs_lock;     /* guards the rest */
    unsigned run_count, good_count;
    struct past_run *runs[PAST_RUNS];
    void *good_numbers[PAST_RUNS]; /* of rows whose questions all had good answers */
    struct tuning *tunings;
    unsigned pool_time_count, latest_pool_time;
    struct pool_time pool_times[PAST_RUNS];
    unsigned char roles[]; /* by argument; see recall.h */
};

struct kernel_record *kernel_record(const struct spar_kernel *kernel);

enum { WAITS_FOR_BUILD = -1 };

/* Builds a kernel on first use.  A failure is remembered, and reported again.  Unless PATIENCE is WAITS_FOR_BUILD, another
   thread does it, and after so many nanoseconds the fault is that it is pending.  */
struct spar_built_kernel *device_kernel(const struct spar_kernel *kernel, unsigned form, int64_t patience,
                                        struct spar_fault *fault);

/* About how many nanoseconds the callers have lost to new kernels.  */
int64_t time_for_first_runs(void);

#endif
