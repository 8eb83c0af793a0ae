#include "../tbb.h"

extern "C" {
#include "pipeline.h"
}

void run_pipeline(void *(*read)(), void (*work)(void *), void (*write)(void *)) {
    auto source = [read](tbb::flow_control &flow) {
        void *item = read();
        if (!item) flow.stop();
        return item;
    };
    auto stage = [work](void *item) { return work(item), item; };
    tbb::parallel_pipeline(tuned("PEER_TOKENS", 2 * threads),
                           tbb::make_filter<void, void *>(tbb::filter_mode::serial_in_order, source) &
                               tbb::make_filter<void *, void *>(tbb::filter_mode::parallel, stage) &
                               tbb::make_filter<void *, void>(tbb::filter_mode::serial_in_order, write));
}
