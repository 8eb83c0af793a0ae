/* The second node fails on an earlier item than the first. */
#include "expect.h"
#include <err.h>

SPAR_STAGE static long lenient(long n) {
    if (n >= 5) errx(7, "%ld is too large", n);
    return n;
}

SPAR_STAGE static long strict(long n) {
    if (n >= 3) errx(8, "%ld is too large", n);
    return n;
}

SPAR_STAGE static long same(long n) { return n; }

int main(void) {
    struct spar_graph *graph = spar_graph_new("g");
    spar_graph_add(graph, "lenient", SPAR_NODE(lenient));
    spar_graph_add(graph, "strict", SPAR_NODE(strict));
    spar_graph_add(graph, "same", SPAR_NODE(same));
    spar_graph_entrance(graph, "lenient.n");
    spar_graph_connect(graph, "lenient.result", "strict.n");
    spar_graph_connect(graph, "strict.result", "same.n");
    spar_graph_exit(graph, "same.result");
    OK(graph, spar_graph_start(graph));
    send_range(graph, "lenient.n", 0, 20);
    for (long item; spar_graph_receive(graph, "same.result", &item) == SPAR_OK;) printf("%ld;", item);
}
