/* The ranks that this process has joined.  docs/runtime.md describes how they work together. */
#ifndef SPAR_RANKS_CLUSTER_H
#define SPAR_RANKS_CLUSTER_H

#include <stdatomic.h>
#include <stdint.h>

#include "ranks/transport.h"

struct member {
    int32_t label;
    uint32_t workers, is_root;
    uint32_t leaves_cpus_idle;
    uint64_t program; /* a hash of all code that was built for mpi */
};

extern struct cluster {
    const struct spar_transport *transport;
    struct spar_membership self;
    struct member *members;
    unsigned generation; /* counts the joins */
} cluster;

void load_transport(void);

/* Collective.  Ends the job unless all ranks run one program, and just one of them is the root. */
void cluster_join(void *communicator, bool is_root);
void cluster_leave(void);

/* Collective.  The result, from malloc, has the bytes of every rank, or of each on this host. */
void *cluster_gather(bool on_host, const void *own, size_t bytes);

#endif
