/* Usage: leaving exit|early|unowned|global */
#include "expect.h"
#include <err.h>

long scale = 1;

SPAR_STAGE static long check(long n) {
    if (n >= 5) errx(7, "%ld is too large", n);
    return n;
}

SPAR_STAGE static long scaled(long n) { return n * scale; }
SPAR_STAGE static long peek(long *n) { return *n; }

int main(int argc, char **argv) {
    char mode = argc > 1 ? argv[1][1] : 0;
    struct spar_graph *graph = spar_graph_new("g");
    spar_graph_add(graph, "node", mode == 'n' ? SPAR_NODE(peek) : mode == 'l' ? SPAR_NODE(scaled) : SPAR_NODE(check));
    spar_graph_entrance(graph, "node.n");
    spar_graph_exit(graph, "node.result");
    OK(graph, spar_graph_start(graph));
    long item = 3, *address = &item;
    scale = 10;
    if (mode == 'n')
        spar_graph_send(graph, "node.n", &address);
    else
        send_range(graph, "node.n", 0, mode == 'x' ? 50 : 3);
    if (mode == 'a') return 0;
    spar_graph_close(graph, NULL);
    enum spar_status status;
    while ((status = spar_graph_receive(graph, "node.result", &item)) == SPAR_OK) printf("%ld;", item);
    if (status != SPAR_END) warnx("%s", spar_graph_error(graph));
    spar_graph_free(graph);
    return status != SPAR_END;
}
