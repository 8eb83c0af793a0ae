/* The Fibonacci numbers, from a node whose outputs feed back into its inputs. */
#include <err.h>
#include <spar.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef unsigned long long number;

enum { MOST_NUMBERS = 94 }; /* the next does not fit in 64 bits */

SPAR_STAGE static number step(number current, number next, SPAR_OUT(number) new_current, SPAR_OUT(number) new_next) {
    spar_emit(new_current, next);
    spar_emit(new_next, current + next);
    return current;
}

static struct spar_graph *build_graph(long count) {
    struct spar_graph *graph = spar_graph_new("fibonacci");
    spar_graph_add(graph, "step", SPAR_NODE(step));
    spar_graph_entrance(graph, "step.current");
    spar_graph_entrance(graph, "step.next");
    spar_graph_feed_back(graph, "step.new_current", "step.current");
    spar_graph_feed_back(graph, "step.new_next", "step.next");
    spar_graph_limit(graph, "step", count);
    spar_graph_exit(graph, "step.result");
    return graph;
}

static long read_count(int argc, char **argv) {
    if (argc < 2) return 50;
    if (strcmp(argv[1], "--help") == 0) {
        printf("Usage: %s [COUNT]\nPrint the first COUNT Fibonacci numbers (default: 50).\n", argv[0]);
        exit(EXIT_SUCCESS);
    }
    char *end;
    long count = strtol(argv[1], &end, 10);
    if (argc > 2 || *end || count < 1 || count > MOST_NUMBERS)
        errx(EXIT_FAILURE, "give one count, from 1 to %d", MOST_NUMBERS);
    return count;
}

int main(int argc, char **argv) {
    struct spar_graph *graph = build_graph(read_count(argc, argv));
    spar_graph_start(graph);
    spar_graph_send(graph, "step.current", &(number){0});
    spar_graph_send(graph, "step.next", &(number){1});
    enum spar_status status;
    for (number value; (status = spar_graph_receive(graph, "step.result", &value)) == SPAR_OK;) printf("%llu\n", value);
    if (status != SPAR_END) errx(EXIT_FAILURE, "%s", spar_graph_error(graph));
    spar_graph_free(graph);
}
