/* The messages about a graph, and what each rank that has a part of it keeps for them.  Only the thread that calls MPI
   uses a relay, but for the wave, which the graph's lock guards. */
#ifndef SPAR_GRAPH_MESSAGES_H
#define SPAR_GRAPH_MESSAGES_H

#include "graph/graph.h"
#include "marshal/deserialize.h"
#include "marshal/serialize.h"
#include "ranks/requests.h"
#include "ranks/surroundings.h"

enum graph_subject {
    /* From the root. */
    GRAPH_OPEN, /* the description follows */
    GRAPH_GO,   /* every rank has it, and so can take items */
    GRAPH_GROW,
    GRAPH_POLL, /* to be answered once the rank is idle */
    GRAPH_STOP,
    GRAPH_CLOSE, /* no message is on its way any more */
    /* To the root. */
    GRAPH_OPENED,
    GRAPH_ANSWER,
    GRAPH_FAILURE, /* a text follows */
    /* Between any two. */
    GRAPH_ITEMS,
    GRAPH_CREDIT
};

struct graph_message {
    uint64_t kind, subject;
    uint64_t edge, count, has_ended;
    double highest_cost;
};

/* The stall's text follows, then those of any exit, and the output. */
struct graph_answer {
    uint64_t sent, received, is_finished, may_grow;
    int64_t exiting_unit;
    int32_t function, status, error_number;
    uint32_t line;
};

/* What the other ranks have said. */
struct wave {
    uint64_t sent, received;
    bool are_finished, may_grow;
    int exiting_unit;
    struct exit_call exit;
    char stall[MESSAGE_BYTES];
};

struct relay {
    uint64_t sent, received; /* messages with items or credit */
    struct serializer serializer;
    LIST_OF(struct outgoing_items) leaving;
    LIST_OF(struct arrival *) constants; /* whose memory init-once ports use */
    bool takes_objects;                  /* their pointers go with their enclosing objects */
    bool has_reported_failure, is_polled;

    /* On the root. */
    int ranks;      /* those below this number have parts */
    need_set needs; /* of the nodes on other ranks */
    unsigned unopened, unanswered;
    bool wants_wave, has_balance;
    uint64_t balance, balance_epoch; /* the messages sent and received, when the last wave found those equal */
    uint64_t idle_epoch;             /* in which all ranks were found idle, plus one */
    struct wave wave;
};

/* relay.c */
struct relay *new_relay(bool takes_objects);
struct request *new_graph_request(struct graph_message header);
const struct graph_message *header_of(const struct request *request);

/* The two steps of a message with items or credit. */
void parse_delivery(struct spar_graph *graph, struct request *request);
void complete_delivery(struct spar_graph *graph, struct request *request);

/* Sends the items and credit that are due, and returns whether there were any. */
bool send_deliveries(struct spar_graph *graph);

/* With the graph's lock. */
bool has_deliveries_due(const struct spar_graph *graph);

/* Once no task runs. */
void free_relay(struct relay *relay);

/* description.c */
void write_description(const struct spar_graph *graph, struct message *message);
struct spar_graph *read_description(struct message *message);

#endif
