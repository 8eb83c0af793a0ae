/* The firing rule.  What a task does follows from its items alone, so results do not depend on timing. */
#ifndef SPAR_GRAPH_TASK_H
#define SPAR_GRAPH_TASK_H

#include "graph/graph.h"

/* The unit's spare one, or a new one. */
struct task *new_task(struct spar_graph *graph, struct unit *unit);

/* Makes it the youngest of its unit. */
void append_task(struct task *task);

/* Drops its items and its continuation, and makes it spare. */
void retire_task(struct task *task);
void free_spare_tasks(struct unit *unit);

/* Without the lock.  Fires until it has done, or has outputs that should not wait; returns its new state. */
enum task_state run_task(struct task *task);

/* The outputs that wait to leave the unit. */
size_t pending_items(const struct task *task);

/* On these edges, together. */
size_t items_held(const struct task *task, const edge_list *edges);

#endif
