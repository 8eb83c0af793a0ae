/* Variants, lengths and graphs take C++ names. */
/* { dg-do run } */
/* { dg-output {^fits\n1 2 3 4 $} } */
#include <cstdio>
#include <spar.h>

namespace shop {

const char *chosen(int) { return "fallback"; }

SPAR_VARIANT(chosen, "cpu_count>=1") const char *chosen_anywhere(int) { return "fits"; }

struct order {
    int count;
    int *prices SPAR_LEN("count");
    int size() const { return count; }
};

SPAR_STAGE static void place(int count, SPAR_OUT(order) out) { spar_emit(out, order{count, nullptr}); }

template <int extra> SPAR_STAGE static long weigh(order placed) { return placed.size() + extra; }

} // namespace shop

int main() {
    std::puts(shop::chosen(0));
    spar_graph *graph = spar_graph_new("orders");
    spar_graph_add(graph, "place", SPAR_NODE(shop::place));
    spar_graph_add(graph, "weigh", SPAR_NODE(shop::weigh<1>));
    spar_graph_connect(graph, "place.out", "weigh.placed");
    spar_graph_entrance(graph, "place.count");
    spar_graph_exit(graph, "weigh.result");
    if (spar_graph_start(graph) != SPAR_OK) return std::puts(spar_graph_error(graph));
    for (int count = 0; count < 4; count++) spar_graph_send(graph, "place.count", &count);
    spar_graph_close(graph, nullptr);
    for (long weight; spar_graph_receive(graph, "weigh.result", &weight) == SPAR_OK;) std::printf("%ld ", weight);
    spar_graph_free(graph);
}
