#include <vector>

#include "../tbb.h"

extern "C" {
#include "range.h"
}

static void merge_all(counts *first, size_t count) {
    if (count < 2) return;
    size_t half = count / 2;
    tbb::parallel_invoke([=] { merge_all(first, half); }, [=] { merge_all(first + half, count - half); });
    merge_counts(first, first + half);
}

struct counts count_text(const struct text *text) {
    tbb::enumerable_thread_specific<counts> own_counts;
    own_counts.local();
    tbb::parallel_for(tbb::blocked_range<long>(0, text->end - text->start, tuned("PEER_GRAIN", 1 << 16)),
                      [&](const auto &bytes) { count_range(&own_counts.local(), text, bytes.begin(), bytes.end()); });
    std::vector<counts> results(own_counts.begin(), own_counts.end());
    merge_all(results.data(), results.size());
    return results[0];
}
