/* A stream, a marked loop and a graph, each of which calls next_number in a shared library. */
#include <spar.h>
#include <stdio.h>

#include "observe.h"

int next_number(int id);

static int overlap = 1;

SPAR_STAGE static int draw(int id) {
    observe_meet(0, overlap);
    observe_sleep(id % 3 * 200);
    return next_number(id);
}

static void in_stream(void) {
#pragma spar stream
    for (int i = 0; i < 100; i++) printf("%d\n", draw(i));
}

static void in_loop(void) {
    static int numbers[200000];
#pragma spar gpu
    for (int i = 0; i < 200000; i++) numbers[i] = next_number(i);
    unsigned digest = 0;
    for (int i = 0; i < 200000; i++) digest = digest * 31 + numbers[i];
    printf("%u\n", digest);
}

SPAR_STAGE static void draw_node(int id, SPAR_OUT(int) number) { spar_emit(number, next_number(id)); }

static void in_graph(void) {
    struct spar_graph *graph = spar_graph_new("draws");
    spar_graph_add(graph, "draw", SPAR_NODE(draw_node));
    spar_graph_entrance(graph, "draw.id");
    spar_graph_exit(graph, "draw.number");
    spar_graph_set_room(graph, 1000);
    spar_graph_start(graph);
    for (int i = 0; i < 500; i++) spar_graph_send(graph, "draw.id", &i);
    spar_graph_close(graph, "draw.id");
    for (int number; spar_graph_receive(graph, "draw.number", &number) == SPAR_OK;) printf("%d\n", number);
    spar_graph_wait(graph);
    spar_graph_free(graph);
}

int main(int argc, char **argv) {
    (void)argv;
    overlap = argc;
    for (int round = 0; round < 2; round++) {
        in_stream();
        in_loop();
        in_graph();
    }
}
