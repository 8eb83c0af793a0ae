/* What is refused before a graph starts. */
#include <stdlib.h>

#include "core/map.h"
#include "graph/graph.h"

static bool check_node(struct spar_graph *graph, struct node *node) {
    bool is_driven = false;
    EACH_PORT (port, node) {
        if (port->described->is_output && !port->edges.count) {
            set_error(graph, "the output '%s' dangles; connect it, or make it an exit", port->name);
            return false;
        }
        if (!port->described->is_output && !port->forward && !port->feedback) {
            set_error(graph, "the input '%s' dangles; connect it, or make it an entrance", port->name);
            return false;
        }
        is_driven |= !port->described->is_output && !port->is_once;
    }
    if (is_driven || node->limit != NO_LIMIT)
        return true;
    set_error(graph, "'%s' waits for no input, so it would fire for ever; give it a limit", node->name);
    return false;
}

static size_t part_of(size_t *parents, size_t node) {
    while (parents[node] != node)
        node = parents[node] = parents[parents[node]];
    return node;
}

static bool check_connected(struct spar_graph *graph) {
    size_t count = graph->nodes.count, *parents = allocate_zeroed(count * sizeof *parents), apart = 1;
    for (size_t i = 0; i < count; i++)
        parents[i] = i;
    LIST_EACH (each, &graph->edges) {
        if (!(*each)->from || !(*each)->to)
            continue;
        size_t part = part_of(parents, (*each)->to->node->number);
        parents[part_of(parents, (*each)->from->node->number)] = part;
    }
    while (apart < count && part_of(parents, apart) == part_of(parents, 0))
        apart++;
    free(parents);
    if (apart == count)
        return true;
    set_error(graph, "'%s' is disconnected from '%s'; join them, or make two graphs", graph->nodes.items[apart]->name,
              graph->nodes.items[0]->name);
    return false;
}

/* The map has the number, from 1, of the latest node to read and to write each. */
static bool check_states(struct spar_graph *graph) {
    struct map users = {0};
    LIST_EACH (each, &graph->nodes)
        for (size_t i = 0; i < (*each)->code->state_count && !graph->has_failed; i++) {
            const struct spar_state *state = &(*each)->code->states[i];
            size_t other = map_get(&users, state->key, true);
            if (!other && state->is_written)
                other = map_get(&users, state->key, false);
            if (other)
                set_error(graph,
                          "'%s' and '%s' would race on '%s'; leave it to one node, and send its values on an edge",
                          graph->nodes.items[other - 1]->name, (*each)->name, state->name);
            *map_at(&users, state->key, state->is_written) = (*each)->number + 1;
        }
    map_release(&users);
    return !graph->has_failed;
}

bool check_ports(struct spar_graph *graph) {
    if (!graph->nodes.count) {
        set_error(graph, "it has no node; add one with spar_graph_add");
        return false;
    }
    bool has_exit = false;
    LIST_EACH (edge, &graph->host_edges)
        has_exit |= !(*edge)->to;
    if (!has_exit) {
        set_error(graph, "it has no exit; name an output with spar_graph_exit");
        return false;
    }
    LIST_EACH (node, &graph->nodes)
        if (!check_node(graph, *node))
            return false;
    return check_connected(graph) && check_states(graph);
}

bool check_units(struct spar_graph *graph) {
    LIST_EACH (each, &graph->edges) {
        const struct edge *edge = *each;
        if (edge->is_feedback && !edge->is_inner) {
            set_error(graph, "the feedback edge from '%s' to '%s' closes no cycle; use spar_graph_connect",
                      edge->from->name, edge->to->name);
            return false;
        }
        if (edge->is_inner && edge->to->is_once) {
            set_error(graph, "'%s' is init-once, but lies on a cycle; feed it from outside", edge->to->name);
            return false;
        }
    }
    LIST_EACH (unit, &graph->units) {
        bool can_start = !(*unit)->is_cycle;
        LIST_EACH (input, &(*unit)->inputs)
            can_start |= (*input)->to->feedback != NULL;
        if (!can_start) {
            set_error(graph,
                      "nothing starts the cycle through '%s'; give a port that has a feedback edge an "
                      "entrance too, or an edge from outside the cycle",
                      (*unit)->nodes.items[0]->name);
            return false;
        }
    }
    return true;
}
