/* The bytes of a spar_pattern, in a form that is quick to compare. */
#ifndef SPAR_CORE_REGIONS_H
#define SPAR_CORE_REGIONS_H

#include <stdbool.h>
#include <stdint.h>

#include "spar/abi-claims.h"

/* Nothing is mapped below this, so such an address comes from a null pointer. */
enum { LOWEST_ADDRESS = 4096 };

/* A tile of an image has one gap: it takes `width` bytes of every `pitch`.  The narrowest comes first. */
struct region {
    uintptr_t low, high;
    unsigned gap_count;
    struct gap {
        size_t pitch, width, count;
    } gaps[SPAR_PATTERN_STEPS];
};

bool region_with_steps(size_t start, ptrdiff_t bytes, const struct spar_step *steps, struct region *region);

/* False if it has no bytes.  `steps` may be null. */
static inline bool region_of(size_t start, ptrdiff_t bytes, const struct spar_step *steps, struct region *region) {
    if (steps)
        return region_with_steps(start, bytes, steps, region);
    region->low = start;
    region->high = start + (size_t)bytes;
    region->gap_count = 0;
    return bytes > 0 && start >= LOWEST_ADDRESS && region->high > start;
}

/* It may say that two meet which do not, if their pitches differ. */
bool regions_meet(const struct region *first, const struct region *second);

/* Of a region with gaps: its runs of gaps[0].width bytes. */
size_t run_count(const struct region *region);
uintptr_t start_of_run(const struct region *region, size_t index);

#endif
