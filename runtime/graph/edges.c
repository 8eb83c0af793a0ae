#include "graph/edges.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "core/fatal.h"
#include "core/sizes.h"

enum {
    USUAL_BYTES = 64 << 10,
    DEFAULT_MOST_BYTES = 16 << 20,
    DEFAULT_MOST_ITEMS = 1024,
    ITEMS_PER_THREAD = 2,
    LEAD_PER_THREAD = 400000 /* nanoseconds; an item that takes so little work cannot be large */
};

size_t most_items_on(const struct spar_graph *graph, const struct edge *edge) {
    const struct spar_item_type *type = edge->items.type;
    if (graph->most_items)
        return graph->most_items;
    return larger(DEFAULT_MOST_ITEMS, type->has_pointers ? 0 : DEFAULT_MOST_BYTES / type->size);
}

size_t room_of(const struct spar_graph *graph, const struct edge *edge) {
    const struct spar_item_type *type = edge->items.type;
    size_t room = ITEMS_PER_THREAD * (graph->threads + 1);
    float highest_cost = MAX(graph->highest_cost, graph->highest_remote_cost);
    if (!type->has_pointers)
        room = larger(room, USUAL_BYTES / type->size);
    else if (highest_cost > 0)
        room = larger(
            room, smaller((size_t)((float)LEAD_PER_THREAD * (float)graph->threads / highest_cost), DEFAULT_MOST_ITEMS));
    return smaller(larger(room, edge->grown), most_items_on(graph, edge));
}

bool is_full(const struct spar_graph *graph, const struct edge *edge) {
    return edge->fill && edge->fill >= room_of(graph, edge);
}

void wake_hosts(struct spar_graph *graph) {
    if (!graph->blocked_hosts)
        return;
    graph->blocked_hosts = 0;
    LIST_EACH (edge, &graph->host_edges)
        (*edge)->is_awaited = false;
    graph->wakeups++;
    wake_sleepers(&graph->wakeups);
}

/* A sender sleeps on until it can send several items, and a dozing receiver until it can take several. */
static bool is_worth_waking_for(const struct spar_graph *graph, const struct edge *edge) {
    if (!edge->from)
        return edge->fill <= room_of(graph, edge) / 2;
    return !graph->hosts_doze || edge->has_ended || edge->fill >= room_of(graph, edge) / 2;
}

void note_change(struct spar_graph *graph, const struct edge *edge) {
    bool crosses = edge->is_outgoing || edge->is_incoming;
    graph->epoch++;
    if (crosses && graph->relay_event)
        event_set(graph->relay_event);
    if (crosses || (edge->is_awaited && is_worth_waking_for(graph, edge)))
        wake_hosts(graph);
}

void drop_items(const struct port *port, void *items, size_t count) {
    for (size_t i = 0; port->drop && i < count; i++)
        port->drop((char *)items + i * port->described->type->size);
}

void drop_queue(const struct port *port, struct item_queue *queue) {
    if (items_in(queue))
        drop_items(port, item_at(queue, 0), items_in(queue));
    remove_items(queue, items_in(queue));
}

/* What the host sends to an init-once port stays the host's. */
static void keep_first(struct edge *edge, char *items, size_t count) {
    const struct spar_item_type *type = edge->items.type;
    if (!edge->kept) {
        if (posix_memalign(&edge->kept, larger(type->alignment, sizeof(void *)), type->size) != 0)
            fatal("out of memory for a graph");
        memcpy(edge->kept, items, type->size);
        if (edge->is_outgoing)
            append_items(&edge->items, items, 1);
        items += type->size;
        count--;
    }
    if (edge->from)
        drop_items(edge->to, items, count);
}

void edge_add(struct spar_graph *graph, struct edge *edge, void *items, size_t count) {
    if (!count)
        return;
    if (edge->to && edge->to->is_once) {
        keep_first(edge, items, count);
    } else {
        append_items(&edge->items, items, count);
        if (!edge->is_incoming)
            edge->fill += count;
        if (edge->is_unwanted)
            edge_abandon(graph, edge);
    }
    note_change(graph, edge);
}

void edge_take(struct spar_graph *graph, struct edge *edge, size_t count) {
    if (!count)
        return;
    assert(count <= items_in(&edge->items));
    remove_items(&edge->items, count);
    if (edge->is_incoming)
        edge->credit += count;
    else
        edge->fill -= count;
    note_change(graph, edge);
}

void edge_abandon(struct spar_graph *graph, struct edge *edge) {
    size_t count = items_in(&edge->items);
    edge->is_unwanted = true;
    if (count)
        drop_items(edge->to, item_at(&edge->items, 0), count);
    edge_take(graph, edge, count);
}
