/* The root's side of a graph that has units on other ranks. */
#ifndef SPAR_GRAPH_ROOT_H
#define SPAR_GRAPH_ROOT_H

#include "graph/messages.h"

/* placement.c: gives each unit a rank.  True if it has claimed the other ranks for some. */
bool place_units(struct spar_graph *graph);

/* These four take the lock themselves. */
void open_ranks(struct spar_graph *graph);

/* Before the host sends an item, with no lock: it may have changed its folder, environment or locale. */
void update_ranks(struct spar_graph *graph);

void close_ranks(struct spar_graph *graph); /* ends the work here too */

/* Passes messages on, and returns how many nanoseconds may go by before the next call. */
int64_t exchange_with_ranks(void);
void exchange_if_due(void);

/* The rest need the lock. */

/* Whether all ranks are known to be idle, with no message on its way.  If not, it has that looked into. */
bool are_ranks_idle(struct spar_graph *graph);
static inline struct wave *wave_of(const struct spar_graph *graph) {
    return &graph->relay->wave;
}

/* Lets the lock go meanwhile. */
void grow_on_ranks(struct spar_graph *graph);

#endif
