/* Memory is bounded, and a call that could never return says why. */
#include "expect.h"
#include "observe.h"
#include <pthread.h>

SPAR_STAGE static long copy(long n) { return n; }
SPAR_STAGE static long add(long a, long b) { return a + b; }

SPAR_STAGE static void sort(long n, SPAR_OUT(long) early, SPAR_OUT(long) late) {
    spar_emit(n < 50000 ? early : late, n);
}

SPAR_STAGE static void breed(long n, SPAR_OUT(long) again, SPAR_OUT(long) never) {
    spar_emit(again, n);
    spar_emit(n < 0 ? never : again, n);
}

static struct spar_graph *start_chain(long room) {
    struct spar_graph *graph = spar_graph_new("chain");
    spar_graph_add(graph, "first", SPAR_NODE(copy));
    spar_graph_add(graph, "second", SPAR_NODE(copy));
    spar_graph_entrance(graph, "first.n");
    spar_graph_connect(graph, "first.result", "second.n");
    spar_graph_exit(graph, "second.result");
    if (room) spar_graph_set_room(graph, room);
    OK(graph, spar_graph_start(graph));
    return graph;
}

static void unread_exit(void) {
    struct spar_graph *graph = start_chain(0);
    long sent = 0, item;
    EXPECT(graph, spar_graph_try_receive(graph, "second.result", &item), SPAR_AGAIN, "");
    EXPECT(graph, spar_graph_receive(graph, "second.result", &item), SPAR_STALLED, "'first.n' waits for the host");
    for (int round = 0; round < 30; round++, observe_sleep(2000))
        while (sent < 1000000 && spar_graph_try_send(graph, "first.n", &sent) == SPAR_OK) sent++;
    CHECK(sent < 100000);
    spar_graph_free(graph);

    graph = start_chain(10);
    for (sent = 0; sent < 1000 && spar_graph_send(graph, "first.n", &sent) == SPAR_OK;) sent++;
    EXPECT(graph, spar_graph_send(graph, "first.n", &sent), SPAR_STALLED, "the exit 'second.result' is full");
    for (long i = 0; i < sent; i++) CHECK(spar_graph_receive(graph, "second.result", &item) == SPAR_OK && item == i);
    OK(graph, spar_graph_wait(graph));
    spar_graph_free(graph);
}

/* One edge must hold far more than usual before the join can fire. */
static void lopsided(long count, long room, enum spar_status end, const char *words) {
    struct spar_graph *graph = spar_graph_new("join");
    spar_graph_add(graph, "sort", SPAR_NODE(sort));
    spar_graph_add(graph, "add", SPAR_NODE(add));
    spar_graph_entrance(graph, "sort.n");
    spar_graph_connect(graph, "sort.early", "add.a");
    spar_graph_connect(graph, "sort.late", "add.b");
    spar_graph_exit(graph, "add.result");
    spar_graph_set_room(graph, room);
    OK(graph, spar_graph_start(graph));
    enum spar_status status = SPAR_OK;
    for (long sent = 0, expected = 50000, sum; status == SPAR_OK || status == SPAR_AGAIN;) {
        while (sent < count && (status = spar_graph_try_send(graph, "sort.n", &sent)) == SPAR_OK)
            if (++sent == count) spar_graph_close(graph, NULL);
        if (status == SPAR_STALLED) break;
        if ((status = spar_graph_try_receive(graph, "add.result", &sum)) == SPAR_OK)
            CHECK(sum == expected), expected += 2;
    }
    EXPECT(graph, status, end, words);
    spar_graph_free(graph);
}

static void runaway(void) {
    struct spar_graph *graph = spar_graph_new("runaway");
    spar_graph_add(graph, "breed", SPAR_NODE(breed));
    spar_graph_entrance(graph, "breed.n");
    spar_graph_feed_back(graph, "breed.again", "breed.n");
    spar_graph_exit(graph, "breed.never");
    OK(graph, spar_graph_start(graph));
    send_range(graph, "breed.n", 0, 1);
    EXPECT(graph, spar_graph_wait(graph), SPAR_STALLED, "the edge into 'breed.n' is full");
    spar_graph_free(graph);
}

static void endless(void) {
    struct spar_graph *graph = spar_graph_new("endless");
    spar_graph_add(graph, "copy", SPAR_NODE(copy));
    spar_graph_add(graph, "few", SPAR_NODE(copy));
    spar_graph_entrance(graph, "copy.n");
    spar_graph_feed_back(graph, "copy.result", "copy.n");
    spar_graph_connect(graph, "copy.result", "few.n");
    spar_graph_limit(graph, "few", 3);
    spar_graph_exit(graph, "few.result");
    OK(graph, spar_graph_start(graph));
    send_range(graph, "copy.n", 9, 10);
    CHECK(gives(graph, "few.result", "9 9 9"));
    spar_graph_free(graph);
}

static void *send_slowly(void *graph) {
    for (long first = 0; first < 30000; first += 3000)
        observe_sleep(2000), send_range(graph, "first.n", first, first + 3000);
    spar_graph_close(graph, NULL);
    return NULL;
}

static void two_hosts(void) {
    struct spar_graph *graph = start_chain(16);
    pthread_t sender;
    long count = 0, item;
    OK(graph, spar_graph_set_hosts(graph, 2));
    pthread_create(&sender, NULL, send_slowly, graph);
    while (spar_graph_receive(graph, "second.result", &item) == SPAR_OK) CHECK(item == count++);
    pthread_join(sender, NULL);
    CHECK(count == 30000);
    spar_graph_free(graph);
}

int main(void) {
    unread_exit();
    lopsided(100000, 60000, SPAR_END, "");
    lopsided(99997, 60000, SPAR_STALLED, "'add.a' holds 3 items; 'add.b' waits, though its input has ended");
    lopsided(100000, 100, SPAR_STALLED, "the edge into 'add.a' is full");
    runaway();
    endless();
    two_hosts();
}
