/* One run of a marked loop as a device sees it: every argument has its value, and every pointer its byte ranges.  */
#ifndef SPAR_LOOP_LAUNCH_H
#define SPAR_LOOP_LAUNCH_H

#include <spar/abi.h>
#include <stdbool.h>
#include <stdint.h>

#include "memory/range.h"

/* A pointer may be null, or lie outside its ranges, on either side.  Different arguments' ranges may overlap.  */
struct launch_argument {
    uint64_t value;            /* a pointer, or a scalar in the first spar_argument.size bytes */
    struct byte_range read;    /* holds every byte that the kernel may read through this pointer */
    struct byte_range written; /* holds every byte that it may write */
    bool wholly_written;       /* it writes every byte of `written` */
    struct byte_range fetched; /* where the host read a SPAR_FROM_MEMORY value */
};

struct launch {
    const struct spar_loop *loop;      /* loop->kernel is not null */
    const uint64_t *count;             /* by level, outermost first; none is 0 */
    struct launch_argument *arguments; /* one for each of loop->kernel->arguments */
};

/* Whether marked loops should be offered to a device.  Ends the program if SPAR_DEVICE names one that is missing.  */
bool device_available(void);

/* Runs the kernel, and returns once the host's memory holds what it wrote.  Returns false, with that memory untouched,
   if the loop must run on the pool instead.  Several threads may call it at once.  */
bool device_run(const struct launch *launch);

#endif
