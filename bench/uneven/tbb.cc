#include "../tbb.h"

extern "C" {
#include "uneven.h"
}

uint64_t run_stream(uint64_t first, uint64_t end, uint64_t mean_steps, uint64_t checksum) {
    static const int tokens = tuned("PEER_TOKENS", 4 * threads);
    // The source and the sink run on different cores, so their variables get a cache line each.
    alignas(64) uint64_t next = first;
    alignas(64) uint64_t sum = checksum;
    auto source = [&next, end](tbb::flow_control &flow) {
        if (next == end) flow.stop();
        return next++;
    };
    auto stage = [mean_steps](uint64_t item) { return toil(item, mean_steps); };
    auto sink = [&sum](uint64_t item) { sum = add_to_checksum(sum, item); };
    tbb::parallel_pipeline(tokens, tbb::make_filter<void, uint64_t>(tbb::filter_mode::serial_in_order, source) &
                                       tbb::make_filter<uint64_t, uint64_t>(tbb::filter_mode::parallel, stage) &
                                       tbb::make_filter<uint64_t, void>(tbb::filter_mode::serial_in_order, sink));
    return sum;
}
