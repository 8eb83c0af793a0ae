#include "clusters.h"

#include <math.h>

#include "numeric.h"

/* With at most 2^30 points, no sum overflows. */
#define LARGEST_FIXED 0x1p32

struct clusters start_clusters(const struct table *table, int count) {
    size_t dimensions = table->columns;
    struct clusters clusters = {count, table->columns, allocate(count * dimensions, sizeof(float)),
                                allocate(dimensions, sizeof(double))};
    for (size_t c = 0; c < (size_t)count; c++)
        memcpy(&clusters.centres[c * dimensions], &table->values[c * table->rows / count * dimensions],
               dimensions * sizeof(float));
    for (size_t d = 0; d < dimensions; d++) {
        float largest = 0;
        for (size_t row = 0; row < (size_t)table->rows; row++)
            largest = fmaxf(largest, fabsf(table->values[row * dimensions + d]));
        int exponent;
        frexpf(largest, &exponent);
        clusters.scales[d] = ldexp(LARGEST_FIXED, -exponent);
    }
    return clusters;
}

static int nearest_centre(const struct clusters *clusters, const float *point) {
    int nearest = 0;
    float least = INFINITY;
    for (int c = 0; c < clusters->count; c++) {
        const float *centre = &clusters->centres[c * clusters->dimensions];
        float distance = 0;
        for (int d = 0; d < clusters->dimensions; d++) distance += (point[d] - centre[d]) * (point[d] - centre[d]);
        if (distance < least) least = distance, nearest = c;
    }
    return nearest;
}

void assign_points(const struct clusters *clusters, int values, const float *points, int64_t *sums) {
    int dimensions = clusters->dimensions;
    for (const float *point = points; point < points + values; point += dimensions) {
        int64_t *own = &sums[nearest_centre(clusters, point) * (dimensions + 1)];
        for (int d = 0; d < dimensions; d++) own[d] += (int64_t)(point[d] * clusters->scales[d]);
        own[dimensions]++;
    }
}

bool move_centres(struct clusters *clusters, const int64_t *sums) {
    int dimensions = clusters->dimensions;
    bool has_moved = false;
    for (int c = 0; c < clusters->count; c++) {
        const int64_t *own = &sums[c * (dimensions + 1)];
        for (int d = 0; d < dimensions && own[dimensions]; d++) {
            float mean = (float)((double)own[d] / (double)own[dimensions] / clusters->scales[d]);
            has_moved |= mean != clusters->centres[c * dimensions + d];
            clusters->centres[c * dimensions + d] = mean;
        }
    }
    return has_moved;
}
