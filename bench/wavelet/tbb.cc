// The example's graph in oneTBB's flow graph, with PEER_TOKENS images in flight.  PEER_LIGHTWEIGHT=2 runs nodes
// without a task of their own, except the first of each cycle: a wholly lightweight cycle waits for its own lock.
#include <oneapi/tbb/flow_graph.h>

#include "../tbb.h"

extern "C" {
#include "wavelet/wavelet.h"
}

using namespace tbb::flow;

template <typename policy> static void run(int count, shape size, void (*take)(report)) {
    using step = function_node<image, image, policy>;
    using router = multifunction_node<image, std::tuple<image, image>, lightweight>;
    auto route_if = [](bool (*goes_again)(const image &)) {
        return [=](const image &picture, router::output_ports_type &ports) noexcept {
            goes_again(picture) ? std::get<0>(ports).try_put(picture) : std::get<1>(ports).try_put(picture);
        };
    };
    auto calling = [](auto function) { return [=](const image &picture) noexcept { return function(picture); }; };
    graph all;
    int next = 0;
    function_node<int, image> draw(all, unlimited, [=](int number) { return draw_image(number, size); });
    function_node<image, image> rows(all, unlimited, calling(transform_rows));
    function_node<image, image> undo_columns(all, unlimited, calling(restore_columns));
    step columns(all, unlimited, calling(transform_columns)), measure(all, unlimited, calling(measure_energy));
    step undo_rows(all, unlimited, calling(restore_rows));
    router descend(all, unlimited, route_if([](const image &picture) { return picture.level < picture.levels; }));
    router ascend(all, unlimited, route_if([](const image &picture) { return picture.level > 0; }));
    function_node<image, report, policy> compare(all, unlimited, calling(compare_image));
    sequencer_node<report> in_order(all, [](const report &result) { return size_t(result.number); });
    function_node<report> sink(all, serial, [&](const report &result) {
        take(result);
        if (next < count) draw.try_put(next++);
    });
    make_edge(draw, rows), make_edge(rows, columns), make_edge(columns, descend);
    make_edge(output_port<0>(descend), rows), make_edge(output_port<1>(descend), measure);
    make_edge(measure, undo_columns), make_edge(undo_columns, undo_rows), make_edge(undo_rows, ascend);
    make_edge(output_port<0>(ascend), undo_columns), make_edge(output_port<1>(ascend), compare);
    make_edge(compare, in_order), make_edge(in_order, sink);
    int tokens = next = std::min(count, tuned("PEER_TOKENS", 2 * threads));
    for (int number = 0; number < tokens; number++) draw.try_put(number);
    all.wait_for_all();
}

void process_images(int count, shape size, void (*take)(report)) {
    tuned("PEER_LIGHTWEIGHT", 1) == 2 ? run<lightweight>(count, size, take) : run<queueing>(count, size, take);
}

char *describe_graph() { return nullptr; }
