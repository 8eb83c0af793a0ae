/* What can be done about, and said of, this rank's part of an idle graph.  All of these need its lock. */
#ifndef SPAR_GRAPH_STALLS_H
#define SPAR_GRAPH_STALLS_H

#include "graph/graph.h"

/* Whether a full edge may get more room; with `grows`, each does.  An entrance counts only while a host waits at it. */
bool find_more_room(struct spar_graph *graph, bool grows);

/* Appends the ports that wait and the edges that are full, as far as `text` has room. */
void describe_stall(const struct spar_graph *graph, char text[static MESSAGE_BYTES]);

/* The last unit whose next firing has called exit or the like, or -1.  A unit upstream of it has failed on a later
   item. */
int last_exiting_unit(const struct spar_graph *graph);

#endif
