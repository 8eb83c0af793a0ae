/* Which task runs next, on which of the pool's threads, and when a unit has ended. */
#ifndef SPAR_GRAPH_SCHEDULE_H
#define SPAR_GRAPH_SCHEDULE_H

#include "graph/graph.h"

/* These take the lock themselves.  The first is for a graph whose units have their ranks. */
void prepare_schedule(struct spar_graph *graph);
void begin_work(struct spar_graph *graph);

/* Waits for the running tasks, and drops all items. */
void end_work(struct spar_graph *graph);

/* The rest need the lock. */

/* Invites a thread if there is a task for one. */
void recruit(struct spar_graph *graph);

/* Runs a task on this thread, without the lock meanwhile.  False if none can run. */
bool work_once(struct spar_graph *graph);

bool is_idle(struct spar_graph *graph);
bool are_all_finished(const struct spar_graph *graph);
void end_edge(struct spar_graph *graph, struct edge *edge);

#endif
