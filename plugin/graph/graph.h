/* Graphs are built at run time.  The plugin only describes their functions and types, as spar/abi-graph.h says. */
#ifndef SPAR_GRAPH_GRAPH_H
#define SPAR_GRAPH_GRAPH_H

bool any_graph();

/* Replaces each use of SPAR_NODE and of a type by a constant.  Before anything else is lowered. */
void describe_graphs();

#endif
