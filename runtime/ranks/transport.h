/* All that libspar asks of MPI.  libspar-mpi.so exports one such table.  No two threads call it at once. */
#ifndef SPAR_RANKS_TRANSPORT_H
#define SPAR_RANKS_TRANSPORT_H

#include <stdbool.h>
#include <stddef.h>

#include "spar/abi-version.h"

#define SPAR_TRANSPORT_SYMBOL "spar_transport"

/* MPI counts in ints: the bytes of a payload or a block, and the eight-byte words of the others. */
#define MOST_MESSAGE_BYTES ((size_t)15 << 30)
#define MOST_PAYLOAD_BYTES ((size_t)1 << 30)

/* Messages of one kind from one rank arrive in the order in which they were sent. */
enum transport_tag { TAG_PACKET, TAG_PAYLOAD, TAG_LONG_MESSAGE, TAG_BLOCK };

enum { ANY_RANK = -1 };

struct spar_membership {
    int rank, size;           /* in a communicator of our own, where the root is 0 */
    int label;                /* in the one that was given */
    int host_rank, host_size; /* among those that share this one's memory */
    bool any_thread_may_call;
};

struct spar_arrival {
    int rank;
    size_t bytes; /* SIZE_MAX if they did not fit */
};

struct spar_transport {
    unsigned version;

    /* The first call.  `fail` does not return. */
    void (*prepare)(void (*fail)(const char *call, const char *cause));

    /* MPI_Init and MPI_Finalize, on one thread. */
    void (*start)(void);
    void (*finish)(void);

    /* Asks the launcher to end the job with this status.  Any thread may call it, even while another is stuck in MPI. */
    void (*end_job)(int status);

    /* Collective; null stands for the world after `start`.  False if the program's MPI is not running. */
    bool (*join)(void *communicator, bool is_root, struct spar_membership *result);
    void (*leave)(void);
    void (*before_finalize)(void (*hook)(void));

    /* Collective.  `all` gets the bytes of every rank, or of each on this host. */
    void (*gather)(bool on_host, const void *own, void *all, size_t bytes);
    void (*broadcast)(void *start, size_t bytes);

    /* Neither waits; the result is for `test`. */
    void *(*send)(int rank, enum transport_tag kind, const void *start, size_t bytes);
    void *(*receive)(int rank, enum transport_tag kind, void *start, size_t bytes);

    /* Whether a transfer is over; this is also what makes messages move.  Fills in a receive's arrival. */
    bool (*test)(void *transfer, struct spar_arrival *arrival);

    /* Withdraws a receive. */
    void (*cancel)(void *transfer);
};

#endif
