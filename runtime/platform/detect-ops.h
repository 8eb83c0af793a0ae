/* What libspar asks of libspar-platform.so, which alone needs hwloc. */
#ifndef SPAR_PLATFORM_DETECT_OPS_H
#define SPAR_PLATFORM_DETECT_OPS_H

#include <stdbool.h>

#include "assumptions/vocabulary.h"
#include "spar/abi-version.h"

#define SPAR_DETECT_OPS_SYMBOL "spar_detect_ops"

/* Takes a value as a platform file would give it; one that is not understood stays unknown. */
typedef void spar_fact_taker(enum name name, const char *format, ...) __attribute__((format(printf, 2, 3)));

struct spar_detect_ops {
    int version;

    /* The processors and the memory, for a process that may use so many of the CPUs in its affinity mask. */
    void (*detect)(unsigned cpus, spar_fact_taker *take);

    /* Whether this is a word of GCC's `target` attribute for instructions that the processor does not have. */
    bool (*lacks)(const char *feature);
};

#endif
