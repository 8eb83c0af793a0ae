/* A continuation is a task of the next unit on the outputs of a task that has just finished.  The same thread runs it
   at once, while those items are in its cache, and it takes its place among that unit's tasks when its items' turn has
   come.  All of these need the lock. */
#ifndef SPAR_GRAPH_CONTINUATIONS_H
#define SPAR_GRAPH_CONTINUATIONS_H

#include "graph/graph.h"

/* The unit that may run continuations of this one's tasks, or null. */
struct unit *find_successor(const struct unit *unit);

/* Moves the task's outputs into a new task of the successor. */
struct task *add_continuation(struct task *task);

/* Puts a finished task's continuation where its outputs would have gone: behind the items on the edge. */
void pass_continuation_on(struct task *task);

/* Of the unit's input, the items that come before its next continuation; SIZE_MAX if none waits. */
size_t items_before_continuation(const struct unit *unit);

/* After that many have been taken: appends the continuations whose turn has come to the unit's tasks. */
void admit_continuations(struct unit *unit, size_t taken);

#endif
