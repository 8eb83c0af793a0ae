#include <cstring>
#include <vector>

#include "../tbb.h"

extern "C" {
#include "kmeans/clusters.h"
}

int find_clusters(const struct table *table, struct clusters *clusters, int64_t *sums, int most_iterations) {
    int iterations = 0, size = sum_count(clusters);
    tbb::enumerable_thread_specific<std::vector<int64_t>> own_sums(size, 0);
    tbb::blocked_range<int> all(0, table->rows, tuned("PEER_GRAIN", BLOCK_POINTS));
    do {
        memset(sums, 0, size * sizeof *sums);
        tbb::parallel_for(all, [&](const tbb::blocked_range<int> &rows) {
            assign_points(clusters, rows.size() * table->columns, &table->values[(size_t)rows.begin() * table->columns],
                          own_sums.local().data());
        });
        for (std::vector<int64_t> &own : own_sums)
            for (int i = 0; i < size; i++) sums[i] += std::exchange(own[i], 0);
        iterations++;
    } while (move_centres(clusters, sums) && iterations < most_iterations);
    return iterations;
}
