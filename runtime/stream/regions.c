#include "stream/regions.h"

#include <sys/param.h>

#include "spar/abi-stream.h"

/* A count that the program would never reach must not make an address wrap. */
#define MOST_BYTES ((size_t)1 << (8 * sizeof(size_t) - 4))

/* Items that interleave for longer than this are taken to meet there, which is far beyond most windows. */
enum { FARTHEST_INTERLEAVING = 4096 };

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

/* Patterns that step with the item */

/* After how many steps a region that comes `speed` bytes nearer with each has reached the other; or SIZE_MAX. */
static size_t steps_to_reach(const struct region *lower, const struct region *upper, ptrdiff_t speed) {
    return speed > 0 ? (upper->low - lower->high) / (size_t)speed + 1 : SIZE_MAX;
}

/* The first item at which all that the two have covered so far may meet. */
static size_t first_meeting(const struct region *first, ptrdiff_t first_stride, const struct region *second,
                            ptrdiff_t second_stride) {
    if (first->high <= second->low)
        return steps_to_reach(first, second, MAX(first_stride, 0) - MIN(second_stride, 0));
    if (second->high <= first->low)
        return steps_to_reach(second, first, MAX(second_stride, 0) - MIN(first_stride, 0));
    return 1;
}

/* The fewest items by which `later` must be ahead of `earlier` to meet it. */
static size_t least_distance(const struct region *earlier, struct region later, ptrdiff_t stride) {
    size_t distance = first_meeting(earlier, 0, &later, stride);
    if (distance == SIZE_MAX)
        return distance;
    for (size_t step = distance; distance < FARTHEST_INTERLEAVING; distance++, step = 1) {
        later.low += step * (size_t)stride;
        later.high += step * (size_t)stride;
        if (regions_meet(earlier, &later))
            break;
        if (!stride || (stride > 0 ? later.low >= earlier->high : later.high <= earlier->low))
            return SIZE_MAX;
    }
    return distance;
}

void spar_stream_compare(struct spar_stream_sizes *sizes, const struct spar_pattern *patterns,
                         const struct spar_pattern_pair *pairs, size_t count) {
    for (const struct spar_pattern_pair *pair = pairs; pair < pairs + count; pair++) {
        const struct spar_pattern *earlier = &patterns[pair->earlier], *later = &patterns[pair->later];
        struct region first, second;
        if (!region_of(earlier->start, earlier->bytes, earlier->steps, &first) ||
            !region_of(later->start, later->bytes, later->steps, &second))
            continue;
        bool has_one_stride = earlier->item_stride == later->item_stride;
        size_t *limit = has_one_stride ? &sizes->most_in_flight : &sizes->in_order_from;
        size_t safe = has_one_stride ? least_distance(&first, second, later->item_stride)
                                     : first_meeting(&first, earlier->item_stride, &second, later->item_stride);
        *limit = *limit ? MIN(*limit, safe) : safe;
    }
}
