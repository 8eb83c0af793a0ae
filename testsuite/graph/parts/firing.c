/* The firing rule, on graphs whose results are known. */
#include "expect.h"
#include "observe.h"

SPAR_STAGE long twice(long n);

SPAR_STAGE static void deal(long n, SPAR_OUT(long) even, SPAR_OUT(long) odd) { spar_emit(n % 2 ? odd : even, n); }
SPAR_STAGE static long pair(long tens, long units) { return 10 * tens + units; }

SPAR_STAGE static void repeat(long n, SPAR_OUT(long) copies) {
    for (long i = 0; i < n; i++) spar_emit(copies, n);
}

SPAR_STAGE_WITH("serial")
static void window(long n, SPAR_OUT(long) sum) {
    static long last[3], seen;
    last[seen++ % 3] = n;
    if (seen >= 3) spar_emit(sum, last[0] + last[1] + last[2]);
}

static void split_and_join(void) {
    struct spar_graph *graph = spar_graph_new("a");
    spar_graph_add(graph, "deal", SPAR_NODE(deal));
    spar_graph_add(graph, "pair", SPAR_NODE(pair));
    spar_graph_add(graph, "repeat", SPAR_NODE(repeat));
    spar_graph_add(graph, "window", SPAR_NODE(window));
    spar_graph_add(graph, "twice", SPAR_NODE(twice));
    spar_graph_entrance(graph, "deal.n");
    spar_graph_connect(graph, "deal.even", "pair.tens");
    spar_graph_connect(graph, "deal.odd", "pair.units");
    spar_graph_connect(graph, "deal.odd", "repeat.n");
    spar_graph_connect(graph, "repeat.copies", "window.n");
    spar_graph_connect(graph, "window.sum", "twice.n");
    spar_graph_exit(graph, "pair.result");
    spar_graph_exit(graph, "twice.result");
    OK(graph, spar_graph_start(graph));
    send_range(graph, "deal.n", 0, 6);
    OK(graph, spar_graph_wait(graph));
    CHECK(gives(graph, "pair.result", "1 23 45"));
    CHECK(gives(graph, "twice.result", "14 18 22 26 30 30 30"));
    spar_graph_free(graph);
}

SPAR_STAGE static void halve(long n, SPAR_OUT(long) again, SPAR_OUT(long) seen) {
    spar_emit(seen, n);
    if (n > 1) spar_emit(again, n / 2);
}

/* One item's round ends before the next's begins, and the host may wait for each. */
static void rounds(void) {
    struct spar_graph *graph = spar_graph_new("b");
    spar_graph_add(graph, "halve", SPAR_NODE(halve));
    spar_graph_entrance(graph, "halve.n");
    spar_graph_feed_back(graph, "halve.again", "halve.n");
    spar_graph_exit(graph, "halve.seen");
    OK(graph, spar_graph_start(graph));
    for (long i = 0, reply; i < 100; i++) {
        send_range(graph, "halve.n", 1, 2);
        OK(graph, spar_graph_receive(graph, "halve.seen", &reply));
    }
    send_range(graph, "halve.n", 7, 10);
    OK(graph, spar_graph_close(graph, "halve.n"));
    CHECK(gives(graph, "halve.seen", "7 3 1 8 4 2 1 9 4 2 1"));
    spar_graph_free(graph);
}

SPAR_STAGE static long add(long n, long sum) { return n + sum; }

static void running_sum(long limit, const char *expected) {
    struct spar_graph *graph = spar_graph_new("c");
    spar_graph_add(graph, "add", SPAR_NODE(add));
    spar_graph_entrance(graph, "add.n");
    spar_graph_entrance(graph, "add.sum");
    spar_graph_feed_back(graph, "add.result", "add.sum");
    spar_graph_exit(graph, "add.result");
    spar_graph_limit(graph, "add", limit);
    OK(graph, spar_graph_start(graph));
    send_range(graph, "add.n", 1, 6);
    send_range(graph, "add.sum", 100, 101);
    OK(graph, spar_graph_wait(graph));
    CHECK(gives(graph, "add.result", expected));
    spar_graph_free(graph);
}

struct table {
    int size;
    const long *values SPAR_LEN("size");
};

SPAR_STAGE static long look_up(const struct table *table, char index) {
    observe_remote();
    return table->values[index % table->size];
}

SPAR_STAGE static char three(void) { return 3; }

static void init_once(void) {
    struct spar_graph *graph = spar_graph_new("d");
    const struct table *tables[] = {&(struct table){2, (long[]){5, 6}}, &(struct table){1, (long[]){7}}};
    spar_graph_add(graph, "three", SPAR_NODE(three));
    spar_graph_add(graph, "look up", SPAR_NODE(look_up));
    spar_graph_limit(graph, "three", 4);
    spar_graph_connect(graph, "three.result", "look up.index");
    spar_graph_entrance(graph, "look up.table");
    spar_graph_init_once(graph, "look up.table");
    spar_graph_exit(graph, "look up.result");
    OK(graph, spar_graph_start(graph));
    for (int i = 0; i < 2; i++) OK(graph, spar_graph_send(graph, "look up.table", &tables[i]));
    CHECK(gives(graph, "look up.result", "6 6 6 6"));
    spar_graph_free(graph);
}

SPAR_STAGE_WITH("local")
static long meet(long n) { return observe_meet(0, 2), n; }
SPAR_STAGE_WITH("serial")
static long alone(long n) { return observe_busy(1, 500), n; }

static void overlap(void) {
    struct spar_graph *graph = spar_graph_new("e");
    spar_graph_add(graph, "meet", SPAR_NODE(meet));
    spar_graph_add(graph, "alone", SPAR_NODE(alone));
    spar_graph_entrance(graph, "meet.n");
    spar_graph_connect(graph, "meet.result", "alone.n");
    spar_graph_exit(graph, "alone.result");
    OK(graph, spar_graph_start(graph));
    send_range(graph, "meet.n", 0, 8);
    OK(graph, spar_graph_wait(graph));
    CHECK(gives(graph, "alone.result", "0 1 2 3 4 5 6 7") && observe_peak(1) == 1);
    spar_graph_free(graph);
}

int main(void) {
    split_and_join();
    rounds();
    running_sum(1000, "101 103 106 110 115");
    running_sum(2, "101 103");
    running_sum(0, "");
    init_once();
    overlap();
    if (!observe_parallel()) CHECK(observe_thread_count() == 1);
}
