/* Runs kernels.  Several threads may do so at once.  */
#ifndef SPAR_LOOP_DEVICE_H
#define SPAR_LOOP_DEVICE_H

#include "loop/kernel-ops.h"
#include "loop/launch.h"

/* One kernel's work: a loop, or several that are fused.  */
struct kernel_run {
    const struct spar_kernel *kernel;
    struct launch *launches;
    size_t launch_count;
    const int64_t *first_equal; /* see spar_fusion; null for one loop */
    const char
        *trouble; /* after a failure: null, or what this run's values rule out, or "" if there is nothing to tell */
    /* Null, or what takes the kernel's writes instead of the host's memory.  It gets them while they lie on the device.
        */
    void (*inspect)(struct kernel_run *run, struct copy_table *table, const struct memory_use *use, int64_t argument);
};

/* Whether there is a device that computes as the calling thread does.  Ends the program if SPAR_DEVICE names one that is
   missing.  */
bool device_available(const struct spar_kernel *kernel);

/* launch_prepare, for a launch that goes to device_run.  */
const char *device_prepare_launch(struct launch *launch, uint64_t iterations);

/* Queues the kernel, and waits for it only if the contexts need its results.  Returns false, with all data back on the
   host and unchanged, if the loops must run elsewhere.  */
bool device_run(struct kernel_run *run, struct spar_fault *fault);

#endif
