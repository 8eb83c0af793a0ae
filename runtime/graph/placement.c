/* Units take turns at the ranks, upstream first.  One that could tell the difference stays on the root. */
#include "core/fatal.h"
#include "core/settings.h"
#include "graph/root.h"
#include "marshal/images.h"
#include "ranks/claim.h"
#include "ranks/closure.h"
#include "ranks/cluster.h"
#include "ranks/constants.h"
#include "ranks/handles.h"

static void explain(const struct spar_graph *graph, const struct node *node, const char *name, const char *reason) {
    static struct map explained;
    if (!(*map_at(&explained, (uintptr_t)node->code, 0))++)
        notice("graph '%s': '%s' stays on rank %d, since '%s' %s, or make the stage local", graph->name, node->name,
               cluster.self.label, name, reason);
}

/* What the nodes ask of the ranks. */
struct demands {
    need_set needs;
    bool takes_objects; /* for init-once ports */
    bool needs_one_process;
};

/* A pointer in an item of this type, with all these flags, that the node may follow beyond what its type says. */
static const struct spar_slot *find_unbounded(const struct closure *closure, const struct spar_type *type,
                                              unsigned flags, struct map *seen) {
    if (!type || (*map_at(seen, (uintptr_t)type, flags))++)
        return NULL;
    for (const struct spar_slot *slot = type->slots; slot < type->slots + type->slot_count; slot++) {
        size_t uses = uses_of(closure, slot->key);
        bool is_loose = is_unbounded(slot, uses) || (uses & SPAR_USE_MEASURED && !slot->count);
        if (is_loose && (slot->flags & flags) == flags && slot->element && is_plain(slot->element))
            return slot;
        const struct spar_slot *inner = find_unbounded(closure, slot->element, flags, seen);
        if (inner)
            return inner;
    }
    return NULL;
}

/* What an item owns goes whole, and an init-once port's can take its enclosing object along.  But nobody would free
   such a copy behind a const pointer, and the item may pass any rank on its way to the node. */
static void check_pointers(const struct spar_graph *graph, struct node *node, const struct closure *closure,
                           struct demands *demands) {
    struct map seen = {0};
    EACH_PORT (port, node) {
        unsigned flags = port->is_once ? 0 : SPAR_SLOT_CONST;
        const struct spar_slot *slot =
            port->described->is_output ? NULL : find_unbounded(closure, port->described->type->layout, flags, &seen);
        if (slot && port->is_once)
            demands->takes_objects = true;
        if (slot && !port->is_once) {
            demands->needs_one_process = true;
            notice("graph '%s' stays on rank %d, since '%s' may read beyond what '%s' points to; give that a spar_len",
                   graph->name, cluster.self.label, node->name, slot->name);
        }
    }
    map_release(&seen);
}

/* The host or a serial node may change a global while the graph runs. */
static bool may_travel(const struct spar_graph *graph, struct node *node, struct demands *demands) {
    const struct spar_node *code = node->code;
    struct closure closure = {0};
    const char *name = node->name;
    lock_files();
    close_over(&closure, &(struct spar_remote_stage){.facts = code->facts, .fact_count = code->fact_count}, code->file);
    const char *reason = why_bound_to_root(&closure, &name);
    LIST_EACH (key, &closure.named) {
        const struct spar_symbol *global = reason ? NULL : describe_global(*key);
        if (global) {
            name = global->name;
            reason = "is a global that may change; make it a const with a fixed value, send it to an init-once port";
        }
    }
    if (!reason && may_take_other_setting(&closure))
        reason = "has a static whose first use depends on the locale or rounding; define that outside the function";
    if (closure.absent) {
        name = closure.absent->name;
        reason = "is in a library that not every rank has loaded; link the program with it";
    }
    unlock_files();
    need_set needs = needs_of(&closure);
    check_pointers(graph, node, &closure, demands);
    closure_release(&closure);
    if (!(code->flags & SPAR_NODE_TRAVELS))
        return false;
    if (!reason) {
        share_surroundings(needs);
        reason = why_surroundings_differ(needs);
    }
    if (reason)
        explain(graph, node, name, reason);
    else
        demands->needs |= needs;
    return !reason;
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
    struct demands demands = {0};
    LIST_EACH (unit, &graph->units) {
        bool travels = may_leave;
        LIST_EACH (node, &(*unit)->nodes)
            travels &= may_leave && may_travel(graph, *node, &demands);
        if (travels)
            (*unit)->rank = ++placed % cluster.self.size;
    }
    if (!placed || demands.needs_one_process) {
        LIST_EACH (unit, &graph->units)
            (*unit)->rank = 0;
        release_ranks();
        return false;
    }
    graph->relay = new_relay(demands.takes_objects);
    NOTE_CALLERS_STACK(&graph->relay->serializer.objects);
    graph->relay->needs = demands.needs;
    graph->relay->ranks = MIN(placed + 1, cluster.self.size);
    use_idle_cpus(false);
    return true;
}
