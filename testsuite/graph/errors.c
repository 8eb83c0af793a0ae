/* { dg-options "-fspar-backend=mpi" } */
#include <spar.h>
#include <stdio.h>

struct handle {
    void *inside; /* { dg-error "cannot travel to another rank" } */
};

long total;
_Atomic long calls;

long plain(long n);
SPAR_STAGE long unnamed(long);
SPAR_STAGE long variadic(long n, ...);
SPAR_STAGE long clash(long result);
SPAR_STAGE void rows(int n, double matrix[n][n]);
SPAR_STAGE struct handle stuck(struct handle handle);
SPAR_STAGE_WITH("local")
struct handle on_root(struct handle handle);
SPAR_STAGE static void racing(long n) { total += n; }         /* { dg-error "would race on .total." } */
SPAR_STAGE static void printing(long n) { printf("%ld", n); } /* { dg-error "would race on .stdout." } */
SPAR_STAGE_WITH("local")
static void counting(long n) { calls += n, fprintf(stderr, "%ld", n); }

void build(struct spar_graph *graph, long (*chosen)(long),
           struct unknown *hidden) {                 /* { dg-warning "declared inside" } */
    spar_graph_add(graph, "a", SPAR_NODE(plain));    /* { dg-error "it is no stage" } */
    spar_graph_add(graph, "b", SPAR_NODE(unnamed));  /* { dg-error "name each parameter" } */
    spar_graph_add(graph, "c", SPAR_NODE(variadic)); /* { dg-error "its ports are not known" } */
    spar_graph_add(graph, "d", SPAR_NODE(clash));    /* { dg-error "give the parameter another name" } */
    spar_graph_add(graph, "e", SPAR_NODE(rows));     /* { dg-error "the items of .matrix." } */
    spar_graph_add(graph, "f", SPAR_NODE(chosen));   /* { dg-error "takes the name of a stage function" } */
    spar_graph_add(graph, "g", SPAR_NODE(stuck));
    spar_graph_add(graph, "h", SPAR_NODE(on_root));
    spar_graph_add(graph, "i", SPAR_NODE(racing));
    spar_graph_add(graph, "j", SPAR_NODE(printing));
    spar_graph_add(graph, "k", SPAR_NODE(counting));
    spar_graph_send(graph, "a.n", hidden); /* { dg-error "a pointer to the type of the port" } */
}
