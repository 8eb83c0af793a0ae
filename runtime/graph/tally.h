/* What SPAR_STATS and SPAR_TRACE learn of graphs.  Call these only if the process is observed. */
#ifndef SPAR_GRAPH_TALLY_H
#define SPAR_GRAPH_TALLY_H

#include "core/observation.h"
#include "graph/graph.h"

void tally_graph_start(struct spar_graph *graph);
void tally_graph_end(const struct spar_graph *graph);

/* They began at `start`, and have just ended. */
void tally_firings(const struct node *node, uint64_t firings, int64_t start);

#endif
