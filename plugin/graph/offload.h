/* What graphs ask of a back end that runs nodes in other processes. */
#ifndef SPAR_GRAPH_OFFLOAD_H
#define SPAR_GRAPH_OFFLOAD_H

#include "graph/plan.h"

struct node_offloader {
    /* Sets `travels` and the facts; false after an error. */
    bool (*plan)(node_plan *plan);
    /* A pointer to the spar_type of the port's items. */
    tree (*describe_port)(const node_port &port);
};

/* Null unless such a back end has registered. */
extern const node_offloader *remote_nodes;

#endif
