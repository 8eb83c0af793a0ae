/* Lloyd's algorithm.  Sums are in fixed point, so the order of the points cannot change the result. */
#ifndef CLUSTERS_H
#define CLUSTERS_H

#include <stdbool.h>
#include <stdint.h>

#include "table.h"

enum { BLOCK_POINTS = 64 };

struct clusters {
    int count, dimensions;
    float *centres;
    double *scales; /* from a coordinate to fixed point */
};

/* The sums have, for each cluster, those of its points' coordinates and then their number. */
static inline int sum_count(const struct clusters *clusters) { return clusters->count * (clusters->dimensions + 1); }

/* Starts from points that are spread evenly over the table. */
struct clusters start_clusters(const struct table *table, int count);

/* Adds each point to the sums of the cluster whose centre is nearest. */
__attribute__((spar_stage)) void assign_points(const struct clusters *clusters, int values,
                                               const float *points __attribute__((spar_len("values"))), int64_t *sums);

/* Returns whether any centre has moved.  A cluster without points stays where it is. */
bool move_centres(struct clusters *clusters, const int64_t *sums);

/* Iterates until no centre moves, at most so often.  Returns how often, and leaves the last sums. */
int find_clusters(const struct table *table, struct clusters *clusters, int64_t *sums, int most_iterations);

#endif
