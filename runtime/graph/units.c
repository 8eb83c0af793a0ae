/* Finds the cycles, by Tarjan's search, and what each unit's tasks need. */
#include <stdlib.h>

#include "graph/graph.h"

struct search {
    struct spar_graph *graph;
    struct mark {
        size_t found, lowest; /* from 1 */
        enum { UNSORTED, SORTING, SORTED } order;
    } * marks;
    size_t found;
    LIST_OF(struct node *) stack;
};

static void find_units(struct search *search, struct node *node) {
    struct mark *own = &search->marks[node->number];
    own->found = own->lowest = ++search->found;
    LIST_APPEND(&search->stack, node);
    EACH_PORT (port, node)
        LIST_EACH (edge, &port->edges) {
            struct node *next = (*edge)->to ? (*edge)->to->node : node;
            if (!search->marks[next->number].found)
                find_units(search, next);
            if (!next->unit)
                own->lowest = MIN(own->lowest, search->marks[next->number].lowest);
        }
    if (own->lowest != own->found)
        return;
    struct unit *unit = allocate_zeroed(sizeof *unit);
    while (!node->unit)
        search->stack.items[--search->stack.count]->unit = unit;
    LIST_SPLICE(&search->graph->units, 0, 0, 1);
    search->graph->units.items[0] = unit;
}

/* Upstream first, by the edges that are not feedback. */
static bool sort_node(struct search *search, struct node *node) {
    struct mark *own = &search->marks[node->number];
    if (own->order == SORTING) {
        set_error(search->graph, "the cycle through '%s' has no feedback edge; close it with spar_graph_feed_back",
                  node->name);
        return false;
    }
    if (own->order == SORTED)
        return true;
    own->order = SORTING;
    EACH_PORT (port, node)
        if (port->forward && port->forward->from && !sort_node(search, port->forward->from->node))
            return false;
    own->order = SORTED;
    LIST_APPEND(&node->unit->nodes, node);
    return true;
}

static void sort_edge(struct edge *edge) {
    struct unit *producer = edge->from ? edge->from->node->unit : NULL,
                *consumer = edge->to ? edge->to->node->unit : NULL;
    edge->is_inner = producer == consumer;
    if (producer && !edge->is_inner) {
        LIST_APPEND(&producer->outputs, edge);
        edge->from->leaves_unit = true;
    }
    if (!consumer)
        return;
    edge_list *list = edge->is_inner ? &consumer->inner : edge->to->is_once ? &consumer->constants : &consumer->inputs;
    LIST_APPEND(list, edge);
    edge->slot = consumer->slot_count++;
    consumer->is_cycle |= edge->is_inner;
    consumer->is_nested |= edge->is_inner && !edge->is_feedback && edge->to->feedback;
}

static void describe_unit(struct unit *unit) {
    bool is_serial = false;
    LIST_EACH (each, &unit->nodes) {
        struct node *node = *each;
        EACH_PORT (port, node)
            if (port->described->is_output)
                port->slot = unit->slot_count++;
        is_serial |= node->code->flags & SPAR_NODE_SERIAL;
        unit->has_limits |= node->limit != NO_LIMIT;
        unsigned replicas = (unsigned)node->code->replicas;
        if (replicas)
            unit->replicas = unit->replicas ? MIN(unit->replicas, replicas) : replicas;
    }
    unit->has_rounds = !unit->is_cycle || (!is_serial && !unit->has_limits);
    LIST_EACH (input, &unit->inputs)
        unit->has_rounds &= !unit->is_cycle || (*input)->to->feedback;
    if (is_serial || !unit->has_rounds)
        unit->replicas = 1;
}

static void share_drops(struct spar_graph *graph) {
    LIST_EACH (node, &graph->nodes)
        EACH_PORT (given, *node)
            for (size_t i = 0; given->drop && i < graph->nodes.count; i++)
                EACH_PORT (port, graph->nodes.items[i])
                    if (!port->drop && port->described->type->key == given->described->type->key)
                        port->drop = given->drop;
}

bool form_units(struct spar_graph *graph) {
    struct search search = {.graph = graph, .marks = allocate_zeroed(graph->nodes.count * sizeof *search.marks)};
    bool is_sorted = true;
    LIST_EACH (node, &graph->nodes)
        if (!(*node)->unit)
            find_units(&search, *node);
    LIST_EACH (node, &graph->nodes)
        is_sorted = is_sorted && sort_node(&search, *node);
    free(search.marks);
    free(search.stack.items);
    if (!is_sorted)
        return false;
    LIST_EACH (edge, &graph->edges)
        sort_edge(*edge);
    LIST_EACH (unit, &graph->units)
        describe_unit(*unit);
    share_drops(graph);
    return true;
}
