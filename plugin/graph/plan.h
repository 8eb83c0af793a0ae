/* A stage function as a node. */
#ifndef SPAR_GRAPH_PLAN_H
#define SPAR_GRAPH_PLAN_H

#include "spar/abi-graph.h"
#include "syntax/stages.h"

struct node_port {
    tree decl; /* the parameter, or the function for its result */
    const char *name;
    tree type; /* of an item */
    bool is_output;
};

struct node_plan {
    tree function;
    location_t location; /* of its first SPAR_NODE */
    stage_options options;
    auto_vec<node_port> ports;
    auto_vec<spar_state> states;
    bool travels = false;
    tree facts = null_pointer_node; /* under mpi: an array of spar_fact */
    unsigned fact_count = 0;
};

/* plan.cc: false after an error. */
bool plan_node(node_plan *plan);
bool is_item_type(const_tree type);

/* descriptor.cc: each returns a pointer to the constant. */
tree describe_node(const node_plan &plan);
tree describe_item_type(tree type, tree layout);

#endif
