/* In a line of replicated nodes, an item may run ahead of a slower one, and still comes out in its turn. */
#include "expect.h"
#include "observe.h"

SPAR_STAGE_WITH("local")
static long hold_first(long n) {
    if (n == 0) observe_meet(0, 2);
    return n;
}

SPAR_STAGE_WITH("local")
static long release_first(long n) {
    if (n == 1) observe_meet(0, 2);
    return 10 * n;
}

static void overtaking(void) {
    struct spar_graph *graph = spar_graph_new("a");
    spar_graph_add(graph, "hold", SPAR_NODE(hold_first));
    spar_graph_add(graph, "release", SPAR_NODE(release_first));
    spar_graph_entrance(graph, "hold.n");
    spar_graph_connect(graph, "hold.result", "release.n");
    spar_graph_exit(graph, "release.result");
    OK(graph, spar_graph_start(graph));
    send_range(graph, "hold.n", 0, 2);
    OK(graph, spar_graph_wait(graph));
    CHECK(gives(graph, "release.result", "0 10"));
    spar_graph_free(graph);
}

static long copies_of(long n) { return n % 11 == 3 ? 6 : n % 7 != 2; }

/* Single outputs stay with their thread, and a burst is shared among all. */
SPAR_STAGE_WITH("local")
static void spread(long *box, SPAR_OUT(long *) copies) {
    observe_sleep(*box % 13 ? 40 : 600);
    for (long i = 0; i < copies_of(*box); i++) {
        long *copy = malloc(sizeof *copy);
        CHECK(copy);
        *copy = *box * 8 + i;
        spar_emit(copies, copy);
    }
    free(box);
}

static void drop_box(void *item) { free(*(long **)item); }

static void expect_offspring(struct spar_graph *graph, long n, int depth) {
    for (long i = 0; depth && i < copies_of(n); i++) expect_offspring(graph, n * 8 + i, depth - 1);
    if (depth) return;
    long *box;
    OK(graph, spar_graph_receive(graph, "c.copies", &box));
    CHECK(*box == n);
    free(box);
}

static void bursts(long sent, long received) {
    struct spar_graph *graph = spar_graph_new("b");
    spar_graph_add(graph, "a", SPAR_NODE(spread));
    spar_graph_add(graph, "b", SPAR_NODE(spread));
    spar_graph_add(graph, "c", SPAR_NODE(spread));
    spar_graph_entrance(graph, "a.box");
    spar_graph_connect(graph, "a.copies", "b.box");
    spar_graph_connect(graph, "b.copies", "c.box");
    spar_graph_exit(graph, "c.copies");
    spar_graph_on_drop(graph, "a.box", drop_box);
    OK(graph, spar_graph_start(graph));
    for (long n = 0; n < sent; n++) {
        long *box = malloc(sizeof *box);
        CHECK(box);
        *box = n;
        OK(graph, spar_graph_send(graph, "a.box", &box));
    }
    for (long n = 0; n < received; n++) expect_offspring(graph, n, 3);
    if (received == sent) OK(graph, spar_graph_wait(graph));
    spar_graph_free(graph);
}

int main(void) {
    overtaking();
    bursts(500, 500);
    for (long received = 0; received < 30; received++) bursts(30, received);
}
