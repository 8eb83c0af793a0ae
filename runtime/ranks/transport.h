/* All that libspar asks of MPI.  libspar-mpi.so exports one such table.  No two threads call it at once. */
#ifndef SPAR_RANKS_TRANSPORT_H
#define SPAR_RANKS_TRANSPORT_H

#include <stdbool.h>
#include <stddef.h>

#define SPAR_TRANSPORT_SYMBOL "spar_transport"
#define SPAR_TRANSPORT_VERSION 2

/* MPI counts in ints: the bytes of an annex or a block, and the eight-byte words of the others. */
#define MOST_LETTER_BYTES ((size_t)15 << 30)
#define MOST_ANNEX_BYTES ((size_t)1 << 30)

/* Messages of one kind from one rank arrive in the order in which they were sent. */
enum message_kind { ENVELOPE_MESSAGE, ANNEX_MESSAGE, LETTER_MESSAGE, BLOCK_MESSAGE };

enum { ANY_RANK = -1 };

struct spar_membership {
    int rank, size;           /* in a communicator of our own, where home is 0 */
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

    /* Collective; null stands for the world after `start`.  False if the program's MPI is not running. */
    bool (*join)(void *communicator, bool is_home, struct spar_membership *result);
    void (*leave)(void);
    void (*before_finalize)(void (*hook)(void));

    /* Collective.  `all` gets the bytes of every rank, or of each on this host. */
    void (*gather)(bool on_host, const void *own, void *all, size_t bytes);
    void (*broadcast)(void *start, size_t bytes);

    /* Neither waits; the result is for `test`. */
    void *(*send)(int rank, enum message_kind kind, const void *start, size_t bytes);
    void *(*receive)(int rank, enum message_kind kind, void *start, size_t bytes);

    /* Whether a transfer is over; this is also what makes messages move.  Fills in a receipt's arrival. */
    bool (*test)(void *transfer, struct spar_arrival *arrival);

    /* Withdraws a receipt. */
    void (*cancel)(void *transfer);
};

#endif
