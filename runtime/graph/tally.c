#include "graph/tally.h"

#include <inttypes.h>

#include "core/names.h"
#include "core/statistics.h"
#include "core/trace.h"

/* A node or a pool with less load than this is mostly waiting for something else. */
#define HIGH_LOAD 0.7

struct node_totals {
    const char *name;
    unsigned replicas; /* the most firings at once */
    bool is_pooled;    /* that is all the workers */
    _Atomic uint64_t firings, nanoseconds;
};

/* Graphs of one name are runs of one graph. */
struct graph_totals {
    const char *name;
    uint64_t runs;
    int64_t open_runs, nanoseconds; /* less the times at which those began */
    unsigned threads;
    LIST_OF(struct node_totals *) nodes;
};

static LIST_OF(struct graph_totals) graphs;

static void write_bottleneck(FILE *out, const struct graph_totals *graph, double nanoseconds) {
    const struct node_totals *heaviest = NULL, *limited = NULL;
    double pool_load = 0, highest_load = 0;
    LIST_EACH (each, &graph->nodes) {
        const struct node_totals *node = *each;
        double load = (double)node->nanoseconds / nanoseconds / node->replicas;
        pool_load += (double)node->nanoseconds / nanoseconds / graph->threads;
        if (!heaviest || node->nanoseconds > heaviest->nanoseconds)
            heaviest = node;
        if (!node->is_pooled && load > highest_load) {
            limited = node;
            highest_load = load;
        }
    }
    if (!heaviest)
        return;
    if (limited && highest_load >= HIGH_LOAD && pool_load < HIGH_LOAD)
        fprintf(out, "  bottleneck: %s, which fires %u at a time; move work from it into a replicated node\n",
                limited->name, limited->replicas);
    else if (pool_load >= HIGH_LOAD)
        fprintf(out, "  bottleneck: %s, which keeps the workers busy; make it faster, or add cores\n", heaviest->name);
    else
        fprintf(out, "  bottleneck: %s, but workers are often idle; send further ahead, or give each item more work\n",
                heaviest->name);
}

static void write_graphs(FILE *out) {
    LIST_EACH (graph, &graphs) {
        double nanoseconds = (double)MAX(graph->nanoseconds + graph->open_runs * now_nanoseconds(), 1);
        fprintf(out, "graph %s: %s, %s, %s\n", graph->name, COUNT_TEXT(graph->runs, "run"), TIME_TEXT(nanoseconds),
                COUNT_TEXT(graph->threads, "worker"));
        if (graph->nodes.count)
            fprintf(out, "  %12s %9s %9s %5s  node\n", "firings", "busy", "each", "load");
        LIST_EACH (each, &graph->nodes) {
            const struct node_totals *node = *each;
            uint64_t firings = node->firings;
            double busy = (double)node->nanoseconds;
            fprintf(out, "  %12" PRIu64 " %9s %9s %4.0f%%  %s\n", firings, TIME_TEXT(busy),
                    TIME_TEXT(busy / (double)MAX(firings, 1)), 100 * busy / nanoseconds / node->replicas, node->name);
        }
        write_bottleneck(out, graph, nanoseconds);
    }
}

/* Takes the statistics' lock. */
static struct graph_totals *lock_totals(const struct spar_graph *graph) {
    const char *name = intern_name(graph->name);
    lock_statistics(GRAPH_SECTION, write_graphs);
    LIST_EACH (known, &graphs)
        if (known->name == name)
            return known;
    LIST_APPEND(&graphs, (struct graph_totals){.name = name});
    return &graphs.items[graphs.count - 1];
}

static struct node_totals *totals_of(struct graph_totals *graph, const struct node *node) {
    const char *name = intern_name(node->name);
    LIST_EACH (known, &graph->nodes)
        if ((*known)->name == name)
            return *known;
    struct node_totals *totals = allocate_zeroed(sizeof *totals);
    totals->name = name;
    totals->is_pooled = !node->unit->replicas;
    totals->replicas = totals->is_pooled ? graph->threads : node->unit->replicas;
    LIST_APPEND(&graph->nodes, totals);
    return totals;
}

void tally_graph_start(struct spar_graph *graph) {
    struct graph_totals *totals = lock_totals(graph);
    totals->runs++;
    totals->open_runs++;
    totals->nanoseconds -= now_nanoseconds();
    totals->threads = MAX(graph->threads, 1);
    LIST_EACH (node, &graph->nodes)
        if (is_here(graph, (*node)->unit))
            (*node)->totals = totals_of(totals, *node);
    unlock_statistics();
}

void tally_graph_end(const struct spar_graph *graph) {
    struct graph_totals *totals = lock_totals(graph);
    totals->open_runs--;
    totals->nanoseconds += now_nanoseconds();
    unlock_statistics();
}

void tally_firings(const struct node *node, uint64_t firings, int64_t start) {
    int64_t now = now_nanoseconds();
    node->totals->firings += firings;
    node->totals->nanoseconds += (uint64_t)(now - start);
    trace_add((struct trace_event){.category = "node",
                                   .name = node->totals->name,
                                   .start = start,
                                   .end = now,
                                   .unit = "firings",
                                   .amount = firings,
                                   .is_on_device = false});
}
