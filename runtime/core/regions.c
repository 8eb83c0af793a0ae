#include "core/regions.h"

#include <sys/param.h>

/* A count that the program would never reach must not make an address wrap. */
#define MOST_BYTES ((size_t)1 << (8 * sizeof(size_t) - 4))

static size_t magnitude(ptrdiff_t stride) {
    return stride < 0 ? -(size_t)stride : (size_t)stride;
}

static size_t reach_of(struct spar_step step) {
    size_t reach;
    return __builtin_mul_overflow(magnitude(step.stride), (size_t)step.count - 1, &reach) ? MOST_BYTES
                                                                                          : MIN(reach, MOST_BYTES);
}

/* Steps come in the order of their strides.  One that does not go past the bytes so far fills the gaps in them. */
static void add_step(struct region *region, struct spar_step step) {
    size_t pitch = magnitude(step.stride), extent = region->high - region->low, reach = reach_of(step);
    if (!reach)
        return;
    struct gap *last = region->gap_count ? &region->gaps[region->gap_count - 1] : NULL;
    if (pitch > extent)
        region->gaps[region->gap_count++] = (struct gap){.pitch = pitch, .width = extent, .count = (size_t)step.count};
    else if (last && pitch % last->pitch == 0)
        last->count += reach / last->pitch;
    else
        region->gap_count = 0;
    size_t shift = step.stride < 0 ? MIN(reach, region->low - LOWEST_ADDRESS) : 0;
    region->high += step.stride < 0 ? 0 : reach;
    region->low -= shift;
}

bool region_with_steps(size_t start, ptrdiff_t bytes, const struct spar_step *steps, struct region *region) {
    if (!region_of(start, bytes, NULL, region) || start >= MOST_BYTES)
        return false;
    struct spar_step sorted[SPAR_PATTERN_STEPS];
    for (unsigned i = 0; i < SPAR_PATTERN_STEPS; i++) {
        if (steps[i].count <= 0)
            return false;
        unsigned place = i;
        for (; place && magnitude(sorted[place - 1].stride) > magnitude(steps[i].stride); place--)
            sorted[place] = sorted[place - 1];
        sorted[place] = steps[i];
    }
    for (unsigned i = 0; i < SPAR_PATTERN_STEPS; i++)
        add_step(region, sorted[i]);
    return true;
}

/* How many of every `pitch` bytes the region may touch, counted from its start. */
static size_t width_at(const struct region *region, size_t pitch) {
    size_t width = region->high - region->low;
    for (unsigned i = region->gap_count; i-- && region->gaps[i].pitch % pitch == 0;)
        width = region->gaps[i].width;
    return width;
}

static bool lies_in_gaps(const struct region *region, const struct region *other) {
    for (unsigned i = 0; i < region->gap_count; i++) {
        size_t pitch = region->gaps[i].pitch;
        size_t offset = (other->low % pitch + pitch - region->low % pitch) % pitch;
        if (offset >= width_at(region, pitch) && offset + width_at(other, pitch) <= pitch)
            return true;
    }
    return false;
}

bool regions_meet(const struct region *first, const struct region *second) {
    return first->low < second->high && second->low < first->high && !lies_in_gaps(first, second) &&
           !lies_in_gaps(second, first);
}

size_t run_count(const struct region *region) {
    size_t count = 1;
    for (unsigned i = 0; i < region->gap_count; i++)
        count *= region->gaps[i].count;
    return count;
}

uintptr_t start_of_run(const struct region *region, size_t index) {
    uintptr_t start = region->low;
    for (unsigned i = 0; i < region->gap_count; index /= region->gaps[i++].count)
        start += index % region->gaps[i].count * region->gaps[i].pitch;
    return start;
}
