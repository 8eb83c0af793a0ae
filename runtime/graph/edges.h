/* The edges between units, while a graph runs.  All of these need its lock. */
#ifndef SPAR_GRAPH_EDGES_H
#define SPAR_GRAPH_EDGES_H

#include "graph/graph.h"

void edge_add(struct spar_graph *graph, struct edge *edge, void *items, size_t count);

/* Removes the first items, which the caller has copied. */
void edge_take(struct spar_graph *graph, struct edge *edge, size_t count);

/* Drops what it holds and all that comes, since its consumer has ended. */
void edge_abandon(struct spar_graph *graph, struct edge *edge);

/* A producer starts no task while an edge is full.  The room follows the cost of an item, and never passes the most. */
size_t room_of(const struct spar_graph *graph, const struct edge *edge);
bool is_full(const struct spar_graph *graph, const struct edge *edge);

/* This needs no lock. */
size_t most_items_on(const struct spar_graph *graph, const struct edge *edge);
void drop_items(const struct port *port, void *items, size_t count);
void drop_queue(const struct port *port, struct item_queue *queue);

/* Tells whoever waits at either end that something has changed. */
void note_change(struct spar_graph *graph, const struct edge *edge);
void wake_hosts(struct spar_graph *graph);

#endif
