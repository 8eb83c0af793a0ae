/* Every rank has read the table, so only the sums travel. */
#include <string.h>

#include "../spmd.h"
#include "kmeans/clusters.h"

int find_clusters(const struct table *table, struct clusters *clusters, int64_t *sums, int most_iterations) {
    int iterations = 0, size = sum_count(clusters);
    start_ranks();
    long first = start_of_share(table->rows, rank), rows = start_of_share(table->rows, rank + 1) - first;
    do {
        memset(sums, 0, size * sizeof *sums);
        assign_points(clusters, rows * table->columns, &table->values[first * table->columns], sums);
        MPI_Allreduce(MPI_IN_PLACE, sums, size, MPI_INT64_T, MPI_SUM, MPI_COMM_WORLD);
        iterations++;
    } while (move_centres(clusters, sums) && iterations < most_iterations);
    end_ranks();
    return iterations;
}
