#include "../tbb.h"

extern "C" {
#include "rows.h"
}

extern "C" void flow(int width, int height, void *is_solid, void *cells, void *spare, int pairs) {
    tbb::affinity_partitioner affinity;
    tbb::blocked_range<int> all(0, height, tuned("PEER_GRAIN", 1));
    for (long step = 0; step < 2L * pairs; step++, std::swap(cells, spare))
        tbb::parallel_for(
            all,
            [&](const auto &rows) { update_rows(width, height, is_solid, cells, spare, rows.begin(), rows.end()); },
            affinity);
}
