/* The calls that describe a graph. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/fatal.h"
#include "core/stale.h"
#include "graph/graph.h"

enum { MOST_ROOM = 1 << 30 };

enum direction { INPUT, OUTPUT, EITHER };

enum spar_status set_error(struct spar_graph *graph, const char *format, ...) {
    int length = snprintf(graph->message, sizeof graph->message, "graph '%.100s': ", graph->name);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(graph->message + length, sizeof graph->message - (size_t)length, format, arguments);
    va_end(arguments);
    if (!graph->is_started)
        graph->has_failed = true;
    return SPAR_ERROR;
}

const char *spar_graph_error(const struct spar_graph *graph) {
    return graph ? graph->message : "there is no graph: spar_graph_new had no memory, or was not called";
}

void *allocate_zeroed(size_t bytes) {
    void *memory = calloc(1, bytes);
    if (!memory)
        fatal("out of memory for a graph");
    return memory;
}

struct spar_graph *spar_graph_new(const char *name) {
    struct spar_graph *graph = calloc(1, sizeof *graph);
    if (!graph || !(graph->name = strdup(name ? name : ""))) {
        free(graph);
        return NULL;
    }
    graph->hosts = 1;
    return graph;
}

static bool may_build(struct spar_graph *graph) {
    if (!graph)
        return false;
    lock_acquire(&graph->lock);
    if (graph->is_started && !graph->has_failed)
        set_error(graph, "it has started, so it cannot change; build it first");
    bool is_open = !graph->is_started && !graph->has_failed;
    lock_release(&graph->lock);
    return is_open;
}

static struct node *node_called(const struct spar_graph *graph, const char *name, size_t length) {
    LIST_EACH (node, &graph->nodes)
        if (strncmp((*node)->name, name, length) == 0 && !(*node)->name[length])
            return *node;
    return NULL;
}

static struct node *find_node(struct spar_graph *graph, const char *name, size_t length) {
    struct node *node = node_called(graph, name, length);
    if (!node)
        set_error(graph, "there is no node '%.*s'; add it before its edges", (int)length, name);
    return node;
}

static void report_unknown_port(struct spar_graph *graph, struct node *node, const char *name) {
    set_error(graph, "there is no port '%s'; '%s' has", name, node->name);
    EACH_PORT (port, node) {
        size_t length = strlen(graph->message);
        snprintf(graph->message + length, sizeof graph->message - length, "%s %s", port == node->ports ? "" : ",",
                 port->described->name);
    }
}

static struct port *find_port(struct spar_graph *graph, const char *name, enum direction wanted) {
    if (!may_build(graph))
        return NULL;
    const char *dot = name ? strrchr(name, '.') : NULL;
    if (!dot) {
        set_error(graph, "'%s' is no port; write NODE.PORT", name ? name : "");
        return NULL;
    }
    struct node *node = find_node(graph, name, (size_t)(dot - name));
    if (!node)
        return NULL;
    EACH_PORT (port, node) {
        if (strcmp(port->name, name) != 0)
            continue;
        if (wanted == EITHER || port->described->is_output == wanted)
            return port;
        set_error(graph, "'%s' is an %s, where an %s is needed", name, wanted == INPUT ? "output" : "input",
                  wanted == INPUT ? "input" : "output");
        return NULL;
    }
    report_unknown_port(graph, node, name);
    return NULL;
}

struct node *add_node(struct spar_graph *graph, const char *name, const struct spar_node *code) {
    struct node *node = allocate_zeroed(sizeof *node + code->port_count * sizeof *node->ports);
    node->name = strcpy(allocate_zeroed(strlen(name) + 1), name);
    node->code = code;
    node->number = graph->nodes.count;
    node->limit = NO_LIMIT;
    EACH_PORT (port, node) {
        port->node = node;
        port->described = &code->ports[port - node->ports];
        port->name = allocate_zeroed(strlen(name) + strlen(port->described->name) + sizeof ".");
        sprintf(port->name, "%s.%s", name, port->described->name);
    }
    LIST_APPEND(&graph->nodes, node);
    return node;
}

enum spar_status spar_graph_add(struct spar_graph *graph, const char *name, const struct spar_node *code) {
    if (!may_build(graph))
        return SPAR_ERROR;
    if (!name || !*name)
        return set_error(graph, "a node needs a name");
    if (!code)
        return set_error(graph, "'%s' needs SPAR_NODE(function)", name);
    CHECK_VERSION(code);
    if (node_called(graph, name, strlen(name)))
        return set_error(graph, "there are two nodes '%s'; rename one", name);
    if (graph->nodes.count == MOST_NODES)
        return set_error(graph, "'%s' is past the limit of %d nodes", name, MOST_NODES);
    add_node(graph, name, code);
    return SPAR_OK;
}

void add_edge(struct spar_graph *graph, struct port *from, struct port *to, bool is_feedback) {
    struct edge *edge = allocate_zeroed(sizeof *edge);
    *edge = (struct edge){.from = from, .to = to, .is_feedback = is_feedback};
    edge->items.type = typed_end(edge)->described->type;
    if (from)
        LIST_APPEND(&from->edges, edge);
    if (to && is_feedback)
        to->feedback = edge;
    else if (to)
        to->forward = edge;
    LIST_APPEND(&graph->edges, edge);
    if (!from || !to)
        LIST_APPEND(&graph->host_edges, edge);
}

static enum spar_status join(struct spar_graph *graph, struct port *from, struct port *to, bool is_feedback) {
    if (from && to && from->described->type->key != to->described->type->key)
        return set_error(graph, "'%s' sends %s, but '%s' takes %s; give them one type", from->name,
                         from->described->type->name, to->name, to->described->type->name);
    if (to && (is_feedback ? to->feedback : to->forward))
        return set_error(graph, "'%s' has %s already, and the order of a merge would be chance; give each its own port",
                         to->name, is_feedback ? "a feedback edge" : "an edge");
    if (from && from->edges.count && from->described->type->has_pointers)
        return set_error(graph,
                         "the items of '%s' hold pointers, so they can go only one way; emit a copy on a second port",
                         from->name);
    for (size_t i = 0; !to && i < from->edges.count; i++)
        if (!from->edges.items[i]->to)
            return set_error(graph, "'%s' is an exit already", from->name);
    add_edge(graph, from, to, is_feedback);
    return SPAR_OK;
}

static enum spar_status join_nodes(struct spar_graph *graph, const char *output, const char *input, bool is_feedback) {
    struct port *from = find_port(graph, output, OUTPUT), *to = find_port(graph, input, INPUT);
    return from && to ? join(graph, from, to, is_feedback) : SPAR_ERROR;
}

enum spar_status spar_graph_connect(struct spar_graph *graph, const char *output, const char *input) {
    return join_nodes(graph, output, input, false);
}

enum spar_status spar_graph_feed_back(struct spar_graph *graph, const char *output, const char *input) {
    return join_nodes(graph, output, input, true);
}

enum spar_status spar_graph_entrance(struct spar_graph *graph, const char *input) {
    struct port *port = find_port(graph, input, INPUT);
    return port ? join(graph, NULL, port, false) : SPAR_ERROR;
}

enum spar_status spar_graph_exit(struct spar_graph *graph, const char *output) {
    struct port *port = find_port(graph, output, OUTPUT);
    return port ? join(graph, port, NULL, false) : SPAR_ERROR;
}

enum spar_status spar_graph_init_once(struct spar_graph *graph, const char *input) {
    struct port *port = find_port(graph, input, INPUT);
    if (port)
        port->is_once = true;
    return port ? SPAR_OK : SPAR_ERROR;
}

enum spar_status spar_graph_on_drop(struct spar_graph *graph, const char *name, void (*release)(void *item)) {
    struct port *port = find_port(graph, name, EITHER);
    if (port)
        port->drop = release;
    return port ? SPAR_OK : SPAR_ERROR;
}

enum spar_status spar_graph_limit(struct spar_graph *graph, const char *name, long long firings) {
    struct node *node = may_build(graph) ? find_node(graph, name ? name : "", name ? strlen(name) : 0) : NULL;
    if (!node)
        return SPAR_ERROR;
    if (firings < 0)
        return set_error(graph, "the limit of '%s' is %lld; give 0 or more", node->name, firings);
    node->limit = (uint64_t)firings;
    return SPAR_OK;
}

enum spar_status spar_graph_set_room(struct spar_graph *graph, long items) {
    if (!may_build(graph))
        return SPAR_ERROR;
    if (items < 1 || items > MOST_ROOM)
        return set_error(graph, "its room is %ld; give 1 to %d items", items, MOST_ROOM);
    graph->most_items = (size_t)items;
    return SPAR_OK;
}

void free_graph(struct spar_graph *graph) {
    LIST_EACH (each, &graph->units) {
        struct unit *unit = *each;
        free(unit->nodes.items);
        free(unit->inputs.items);
        free(unit->outputs.items);
        free(unit->constants.items);
        free(unit->inner.items);
        free(unit);
    }
    LIST_EACH (edge, &graph->edges) {
        free((*edge)->items.bytes);
        free((*edge)->kept);
        free(*edge);
    }
    LIST_EACH (node, &graph->nodes) {
        EACH_PORT (port, *node) {
            free(port->name);
            free(port->edges.items);
        }
        free((*node)->name);
        free(*node);
    }
    free(graph->units.items);
    free(graph->edges.items);
    free(graph->host_edges.items);
    free(graph->nodes.items);
    free(graph->name);
    free(graph);
}
