#include <omp.h>

#include "../tuning.h"
#include "range.h"

struct counts count_text(const struct text *text) {
    long size = text->end - text->start, grain = tuned("PEER_GRAIN", 1 << 16);
    struct counts results[omp_get_max_threads()];
#pragma omp parallel
    {
        struct counts counts = {0};
        int thread = omp_get_thread_num(), threads = omp_get_num_threads();
#pragma omp for schedule(dynamic) nowait
        for (long first = 0; first < size; first += grain) count_range(&counts, text, first, first + grain);
        results[thread] = counts;
        for (int step = 1; step < threads; step *= 2) {
#pragma omp barrier
            if (thread % (2 * step) == 0 && thread + step < threads)
                merge_counts(&results[thread], &results[thread + step]);
        }
    }
    return results[0];
}
