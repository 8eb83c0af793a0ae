#include <string.h>

#include "kmeans/clusters.h"

int find_clusters(const struct table *table, struct clusters *clusters, int64_t *sums, int most_iterations) {
    int iterations = 0, size = sum_count(clusters);
    do {
        memset(sums, 0, size * sizeof *sums);
#pragma omp parallel for schedule(runtime) reduction(+ : sums[:size])
        for (int row = 0; row < table->rows; row += BLOCK_POINTS) {
            int rows = table->rows - row < BLOCK_POINTS ? table->rows - row : BLOCK_POINTS;
            assign_points(clusters, rows * table->columns, &table->values[(size_t)row * table->columns], sums);
        }
        iterations++;
    } while (move_centres(clusters, sums) && iterations < most_iterations);
    return iterations;
}
