/* Each mistake is an error that names its cause. */
#include "expect.h"

SPAR_STAGE static long copy(long n) { return n; }
SPAR_STAGE static long add(long a, long b) { return a + b; }
SPAR_STAGE static double half(double x) { return x / 2; }
SPAR_STAGE static char *text(char *s) { return s; }

SPAR_STAGE_WITH("serial")
static long count(long n) {
    static long total;
    return total += n;
}

static struct spar_graph *graph;

static void begin(void) {
    spar_graph_free(graph);
    graph = spar_graph_new("g");
    spar_graph_add(graph, "first", SPAR_NODE(copy));
}

static void begin_whole(void) {
    begin();
    spar_graph_entrance(graph, "first.n");
    spar_graph_exit(graph, "first.result");
}

#define REFUSED(words) EXPECT(graph, spar_graph_start(graph), SPAR_ERROR, words)

static void shapes(void) {
    graph = spar_graph_new("g");
    REFUSED("graph 'g': it has no node");
    begin(), spar_graph_entrance(graph, "first.n");
    REFUSED("no exit");
    begin(), spar_graph_exit(graph, "first.result");
    REFUSED("the input 'first.n' dangles");
    begin_whole(), spar_graph_add(graph, "second", SPAR_NODE(copy)),
        spar_graph_connect(graph, "first.result", "second.n");
    REFUSED("the output 'second.result' dangles");
    begin_whole(), spar_graph_add(graph, "second", SPAR_NODE(copy));
    spar_graph_entrance(graph, "second.n"), spar_graph_exit(graph, "second.result");
    REFUSED("'second' is disconnected from 'first'");
    begin_whole(), spar_graph_init_once(graph, "first.n");
    REFUSED("'first' waits for no input");
    begin(), spar_graph_exit(graph, "first.result"), spar_graph_connect(graph, "first.result", "first.n");
    REFUSED("the cycle through 'first' has no feedback edge");
    begin(), spar_graph_exit(graph, "first.result"), spar_graph_feed_back(graph, "first.result", "first.n");
    REFUSED("nothing starts the cycle through 'first'");
    begin_whole(), spar_graph_add(graph, "add", SPAR_NODE(add)), spar_graph_exit(graph, "add.result");
    spar_graph_connect(graph, "first.result", "add.a"), spar_graph_feed_back(graph, "first.result", "add.b");
    REFUSED("from 'first.result' to 'add.b' closes no cycle");
    begin_whole(), spar_graph_add(graph, "x", SPAR_NODE(count)), spar_graph_add(graph, "y", SPAR_NODE(count));
    spar_graph_connect(graph, "first.result", "x.n"), spar_graph_connect(graph, "x.result", "y.n");
    spar_graph_exit(graph, "y.result");
    REFUSED("'x' and 'y' would race on 'total'");
}

static void edges(void) {
    begin(), spar_graph_add(graph, "half", SPAR_NODE(half)), spar_graph_connect(graph, "first.result", "half.x");
    REFUSED("'first.result' sends long int, but 'half.x' takes double");
    begin(), spar_graph_entrance(graph, "first.m");
    REFUSED("there is no port 'first.m'; 'first' has n, result");
    begin(), spar_graph_entrance(graph, "last.n");
    REFUSED("there is no node 'last'");
    begin(), spar_graph_entrance(graph, NULL);
    REFUSED("write NODE.PORT");
    begin(), spar_graph_entrance(graph, "first.result");
    REFUSED("'first.result' is an output");
    begin_whole(), spar_graph_connect(graph, "first.result", "first.n");
    REFUSED("'first.n' has an edge already");
    begin(), spar_graph_add(graph, "first", SPAR_NODE(copy));
    REFUSED("two nodes 'first'");
    begin(), spar_graph_limit(graph, "first", -1);
    REFUSED("the limit of 'first' is -1");
    begin(), spar_graph_add(graph, "text", SPAR_NODE(text)), spar_graph_exit(graph, "text.result");
    spar_graph_feed_back(graph, "text.result", "text.s");
    REFUSED("'text.result' hold pointers");
    begin();
    for (int i = 0; i < 5000; i++) {
        char name[16];
        sprintf(name, "%d", i), spar_graph_add(graph, name, SPAR_NODE(copy));
    }
    REFUSED("limit of 4096 nodes");
}

static void calls(void) {
    long n = 1;
    begin_whole();
    EXPECT(graph, spar_graph_send(graph, "first.n", &n), SPAR_ERROR, "has not started");
    begin_whole();
    OK(graph, spar_graph_start(graph));
    REFUSED("started already");
    EXPECT(graph, spar_graph_limit(graph, "first", 1), SPAR_ERROR, "cannot change");
    EXPECT(graph, spar_graph_send(graph, "first.n", &(int){1}), SPAR_ERROR,
           "carries long int, but the host's item is int");
    EXPECT(graph, spar_graph_receive(graph, "first.n", &n), SPAR_ERROR, "'first.n' is no exit");
    OK(graph, spar_graph_send(graph, "first.n", &n));
    OK(graph, spar_graph_close(graph, NULL));
    EXPECT(graph, spar_graph_send(graph, "first.n", &n), SPAR_ERROR, "'first.n' is closed");
    CHECK(gives(graph, "first.result", "1"));
    spar_graph_free(graph);
    EXPECT(NULL, spar_graph_start(NULL), SPAR_ERROR, "no graph");
}

int main(void) { shapes(), edges(), calls(); }
