// The stream of main.c on oneTBB.
#include <cinttypes>
#include <cstdio>

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_pipeline.h>

#include "count.h"
#include "items.h"

int main(int argc, char **argv) {
    if (argc != 4) errx(EXIT_FAILURE, "usage: %s ITEMS THREADS TOKENS", argv[0]);
    const uint64_t count = parse_count(argv[1]);
    tbb::global_control threads(tbb::global_control::max_allowed_parallelism, parse_count(argv[2]));
    // The source and the sink run on different cores, so their variables get a cache line each.
    alignas(64) uint64_t next = 0;
    alignas(64) uint64_t checksum = 0;

    auto source = [&next, count](tbb::flow_control &flow) {
        if (next == count) flow.stop();
        return next++;
    };
    auto stage = [](uint64_t item) { return scramble(item); };
    auto sink = [&checksum](uint64_t item) { checksum = add_to_checksum(checksum, item); };
    tbb::parallel_pipeline(parse_count(argv[3]),
                           tbb::make_filter<void, uint64_t>(tbb::filter_mode::serial_in_order, source) &
                               tbb::make_filter<uint64_t, uint64_t>(tbb::filter_mode::parallel, stage) &
                               tbb::make_filter<uint64_t, void>(tbb::filter_mode::serial_in_order, sink));
    std::printf("%" PRIu64 "\n", checksum);
}
