/* What the plugin tells libspar about the functions and types of a graph.  Every member is eight bytes wide. */
#ifndef SPAR_ABI_GRAPH_H
#define SPAR_ABI_GRAPH_H

#include "abi-ranks.h"
#include "abi-version.h"

#define SPAR_MOST_PORTS 64

struct spar_item_type {
    uint64_t key; /* the same in every file */
    const char *name;
    size_t size, alignment;
    uint64_t has_pointers;
    const struct spar_type *layout; /* null unless it is a port's, under mpi */
};

struct spar_port {
    const char *name;
    uint64_t is_output;
    const struct spar_item_type *type;
};

/* A global, or a library's state, that a node is seen to use. */
struct spar_state {
    uint64_t key;
    const char *name;
    uint64_t is_written;
};

enum spar_node_flag {
    SPAR_NODE_SERIAL = 1,
    SPAR_NODE_TRAVELS = 2,
    SPAR_NODE_NO_THREADS = 4 /* the serial back end */
};

struct spar_node {
    uint64_t version, flags, replicas;
    const char *function;
    /* One firing.  For each port it gets the address of the item, or the argument for spar_graph_emit_. */
    void (*fire)(void *const *ports);
    const struct spar_port *ports;
    size_t port_count;
    const struct spar_state *states;
    size_t state_count;
    struct spar_assumptions *assumptions;
    uint64_t file; /* these three are for mpi */
    const struct spar_fact *facts;
    size_t fact_count;
};

#endif
