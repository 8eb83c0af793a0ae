/* A graph's description, for the other ranks.  They find the same units in it. */
#include <stdlib.h>

#include "graph/messages.h"
#include "marshal/images.h"

struct wire_graph {
    uint64_t nodes, edges, most_items, takes_objects;
    struct float_environment environment;
};

/* Its name and its ports follow. */
struct wire_node {
    uint64_t code, limit, rank;
};

struct wire_port {
    uint64_t is_once, drop;
};

/* A port is its node's number, from 1, and its own; the host is 0. */
struct wire_edge {
    uint32_t from[2], to[2];
    uint64_t is_feedback;
};

static uint64_t reference_to(const void *address) {
    struct static_place place;
    return address && image_find(address, &place) ? place.reference : 0;
}

static void number_port(const struct port *port, uint32_t numbers[static 2]) {
    numbers[0] = port ? (uint32_t)port->node->number + 1 : 0;
    numbers[1] = port ? (uint32_t)(port - port->node->ports) : 0;
}

void write_description(const struct spar_graph *graph, struct message *message) {
    MESSAGE_PUT(message, struct wire_graph, .nodes = graph->nodes.count, .edges = graph->edges.count,
                .most_items = graph->most_items, .takes_objects = graph->relay->takes_objects,
                .environment = graph->job.caller.environment);
    message_add_text(message, graph->name);
    LIST_EACH (each, &graph->nodes) {
        struct node *node = *each;
        MESSAGE_PUT(message, struct wire_node, .code = reference_to(node->code), .limit = node->limit,
                    .rank = (uint64_t)node->unit->rank);
        message_add_text(message, node->name);
        EACH_PORT (port, node)
            MESSAGE_PUT(message, struct wire_port, .is_once = port->is_once, .drop = reference_to((void *)port->drop));
    }
    LIST_EACH (edge, &graph->edges) {
        struct wire_edge *sent = message_add(message, sizeof *sent);
        number_port((*edge)->from, sent->from);
        number_port((*edge)->to, sent->to);
        sent->is_feedback = (*edge)->is_feedback;
    }
}

static struct port *numbered_port(const struct spar_graph *graph, const struct message *message,
                                  const uint32_t numbers[static 2]) {
    if (!numbers[0])
        return NULL;
    if (numbers[0] > graph->nodes.count || numbers[1] >= graph->nodes.items[numbers[0] - 1]->code->port_count)
        message_is_damaged(message);
    return &graph->nodes.items[numbers[0] - 1]->ports[numbers[1]];
}

/* Returns its rank. */
static int read_node(struct spar_graph *graph, struct message *message) {
    const struct wire_node *sent = MESSAGE_TAKE(message, struct wire_node, 1);
    const struct spar_node *code = image_address(sent->code, sizeof *code);
    char *name = message_take_text(message);
    if (!code || code->version != SPAR_ABI_VERSION || !name)
        message_is_damaged(message);
    struct node *node = add_node(graph, name, code);
    node->limit = sent->limit;
    EACH_PORT (port, node) {
        const struct wire_port *told = MESSAGE_TAKE(message, struct wire_port, 1);
        port->is_once = told->is_once;
        port->drop = (void (*)(void *))image_address(told->drop, 0);
    }
    free(name);
    return (int)sent->rank;
}

struct spar_graph *read_description(struct message *message) {
    const struct wire_graph *sent = MESSAGE_TAKE(message, struct wire_graph, 1);
    char *name = message_take_text(message);
    struct spar_graph *graph = spar_graph_new(name);
    free(name);
    if (!graph || !sent->nodes || sent->nodes > MOST_NODES)
        message_is_damaged(message);
    int *ranks = allocate_zeroed(sent->nodes * sizeof *ranks);
    for (size_t i = 0; i < sent->nodes; i++)
        ranks[i] = read_node(graph, message);
    for (size_t i = 0; i < sent->edges; i++) {
        const struct wire_edge *edge = MESSAGE_TAKE(message, struct wire_edge, 1);
        if (!edge->from[0] && !edge->to[0])
            message_is_damaged(message);
        add_edge(graph, numbered_port(graph, message, edge->from), numbered_port(graph, message, edge->to),
                 edge->is_feedback);
    }
    if (!form_units(graph))
        message_is_damaged(message);
    LIST_EACH (node, &graph->nodes)
        (*node)->unit->rank = ranks[(*node)->number];
    free(ranks);
    graph->most_items = sent->most_items;
    graph->job.caller.environment = sent->environment;
    graph->relay = new_relay(sent->takes_objects);
    return graph;
}
