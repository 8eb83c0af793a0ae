#include "stream/strides.h"

#include <sys/param.h>

#include "core/regions.h"

/* Items that interleave for longer than this are taken to meet there, which is far beyond most windows. */
enum { FARTHEST_INTERLEAVING = 4096 };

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

void keep_apart(struct spar_stream_sizes *sizes, const struct spar_pattern *earlier, const struct spar_pattern *later) {
    struct region first, second;
    if (!region_of(earlier->start, earlier->bytes, earlier->steps, &first) ||
        !region_of(later->start, later->bytes, later->steps, &second))
        return;
    bool has_one_stride = earlier->item_stride == later->item_stride;
    size_t *limit = has_one_stride ? &sizes->most_in_flight : &sizes->in_order_from;
    size_t safe = has_one_stride ? least_distance(&first, second, later->item_stride)
                                 : first_meeting(&first, earlier->item_stride, &second, later->item_stride);
    *limit = *limit ? MIN(*limit, safe) : safe;
}

void spar_stream_compare(struct spar_stream_sizes *sizes, const struct spar_pattern *patterns,
                         const struct spar_pattern_pair *pairs, size_t count) {
    for (const struct spar_pattern_pair *pair = pairs; pair < pairs + count; pair++)
        keep_apart(sizes, &patterns[pair->earlier], &patterns[pair->later]);
}
