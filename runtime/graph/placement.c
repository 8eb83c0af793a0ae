/* Units take turns at the ranks, upstream first.  One that could tell the difference stays on the root. */
#include "core/fatal.h"
#include "core/settings.h"
#include "graph/root.h"
#include "marshal/images.h"
#include "ranks/claim.h"
#include "ranks/closure.h"
#include "ranks/cluster.h"

static void explain(const struct spar_graph *graph, const struct node *node, const char *name, const char *reason) {
    static struct map explained;
    if (!(*map_at(&explained, (uintptr_t)node->code, 0))++)
        notice("graph '%s': '%s' stays on rank %d, since '%s' %s, or make the stage local", graph->name, node->name,
               cluster.self.label, name, reason);
}

/* The host or a serial node may change a global while the graph runs. */
static bool may_travel(const struct spar_graph *graph, const struct node *node) {
    const struct spar_node *code = node->code;
    if (!(code->flags & SPAR_NODE_TRAVELS))
        return false;
    struct closure closure = {0};
    const struct spar_symbol *global = NULL;
    lock_files();
    close_over(&closure, &(struct spar_remote_stage){.facts = code->facts, .fact_count = code->fact_count}, code->file);
    LIST_EACH (key, &closure.named)
        if (!global)
            global = describe_global(*key);
    const struct spar_symbol *absent = closure.absent;
    unlock_files();
    closure_release(&closure);
    if (global)
        explain(graph, node, global->name, "is a global that may change; make it const, send it to an init-once port");
    if (absent)
        explain(graph, node, absent->name, "is in a library that not every rank has loaded; link the program with it");
    return !global && !absent;
}

static bool is_known_everywhere(const struct spar_graph *graph) {
    LIST_EACH (node, &graph->nodes) {
        if (!image_identity((*node)->code) || graph->has_no_threads)
            return false;
        EACH_PORT (port, *node)
            if (port->drop && !image_identity((void *)port->drop))
                return false;
    }
    return true;
}

static bool has_travellers(const struct spar_graph *graph) {
    LIST_EACH (node, &graph->nodes)
        if ((*node)->code->flags & SPAR_NODE_TRAVELS)
            return true;
    return false;
}

bool place_units(struct spar_graph *graph) {
    if (!has_travellers(graph) || !claim_ranks())
        return false;
    int placed = 0;
    /* Messages must move while the host is away. */
    bool may_leave = cluster.self.any_thread_may_call && is_known_everywhere(graph);
    LIST_EACH (unit, &graph->units) {
        bool travels = may_leave;
        LIST_EACH (node, &(*unit)->nodes)
            travels = travels && may_travel(graph, *node);
        if (travels)
            (*unit)->rank = ++placed % cluster.self.size;
    }
    if (!placed) {
        release_ranks();
        return false;
    }
    graph->relay = allocate_zeroed(sizeof *graph->relay);
    graph->relay->ranks = MIN(placed + 1, cluster.self.size);
    graph->relay->wave.exiting_unit = -1;
    use_idle_cpus(false);
    return true;
}
