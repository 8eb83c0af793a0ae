/* Non-blocking sends and receives of messages.  Only the holder of the progress lock, or on a serving rank the serving
   thread, may call these.

   Every message is announced in a packet, which is so short that MPI sends it eagerly, and for which a receive is
   always posted.  Short messages lie in the packet itself, several to one.  A long one follows in a transfer of its
   own, and so does each zero-copy payload. */
#ifndef SPAR_RANKS_REQUESTS_H
#define SPAR_RANKS_REQUESTS_H

#include <stdint.h>

#include "marshal/message.h"

struct request {
    struct message message;
    int rank;
    bool is_parsed;
    LIST_OF(struct transfer) transfers;
    size_t finished; /* of the transfers */
    void *owner;     /* the user's */
    struct request *next;
};

struct request *new_request(void);
void recycle_request(struct request *request);

/* May be called for several ranks.  A short message waits for flush_requests. */
void send_request(struct request *request, int rank);
void flush_requests(void);

/* Sends or receives a message whose size and payloads both ends know already. */
void transfer_unannounced(struct request *request, int rank, bool sends);

/* Whether the message and its payloads may be changed or freed. */
bool is_complete(struct request *request);

/* Takes the request, and recycles it once it is complete. */
void send_and_free(struct request *request, int rank);

/* Waits for those of such requests that have this owner. */
void await_sends(const void *owner);
bool has_pending_sends(void);

/* Waits a little for what is leaving, and stops listening. */
void close_requests(void);

/* One rank's messages pass each step in the order in which it sent them. */
struct message_handler {
    void (*parse)(struct request *request);    /* reads the message, which lists the places for its payloads */
    void (*complete)(struct request *request); /* those have come; the request is now the handler's */
};

/* Returns whether anything has happened. */
bool poll_requests(const struct message_handler *handler);
bool has_pending_receives(void);

/* How long a thread that has seen nothing happen for `idle` nanoseconds may sleep, at most `most`. */
int64_t nap_after(int64_t idle, int64_t most);

/* One step of a wait for another rank that has seen nothing happen since `start`. */
void wait_for_peer(int64_t start);

/* Ranks that work in step wait for each other often, and a nap would hold all of them up. */
enum { LOCKSTEP_SPIN_NANOSECONDS = 20000000 };

/* A large message may move only while both ends call MPI.  They spin if they can, and else nap briefly. */
enum { TRANSFER_SPIN_NANOSECONDS = 5000000, TRANSFER_NAP_NANOSECONDS = 50000 };

#endif
