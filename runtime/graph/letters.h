/* The letters about a graph, and what each rank that has a part of it keeps for them.  Only the thread that calls MPI
   uses a relay, but for the census, which the graph's lock guards. */
#ifndef SPAR_GRAPH_LETTERS_H
#define SPAR_GRAPH_LETTERS_H

#include "graph/graph.h"
#include "marshal/borrow.h"
#include "marshal/lend.h"
#include "ranks/post.h"

enum graph_subject {
    /* From home. */
    GRAPH_OPEN, /* the blueprint follows */
    GRAPH_GO,   /* every rank has it, and so can take items */
    GRAPH_GROW,
    GRAPH_POLL, /* to be answered once the rank is idle */
    GRAPH_STOP,
    GRAPH_CLOSE, /* no letter is on its way any more */
    /* To home. */
    GRAPH_OPENED,
    GRAPH_ANSWER,
    GRAPH_FAILURE, /* a text follows */
    /* Between any two. */
    GRAPH_ITEMS,
    GRAPH_CREDIT
};

struct graph_letter {
    uint64_t kind, subject;
    uint64_t edge, count, has_ended;
    double dearest;
};

/* The stall's text follows, and then those of any exit. */
struct graph_answer {
    uint64_t sent, received, is_finished, may_grow;
    int64_t exiting_unit;
    int32_t function, status, error_number;
    uint32_t line;
};

/* What the other ranks have said. */
struct census {
    uint64_t sent, received;
    bool are_finished, may_grow;
    int exiting_unit;
    struct exit_call exit;
    char stall[MESSAGE_BYTES];
};

struct relay {
    uint64_t sent, received; /* letters with items or credit */
    struct lender lender;
    LIST_OF(struct parcel_of_items) leaving;
    LIST_OF(struct arrival *) constants; /* whose memory init-once ports use */
    bool has_reported_failure, is_polled;

    /* At home. */
    int ranks; /* those below this number have parts */
    unsigned unopened, unanswered;
    bool wants_census, has_balance;
    uint64_t balance, balance_epoch; /* the letters sent and received, when the last census found those equal */
    uint64_t idle_epoch;             /* in which all ranks were found idle, plus one */
    struct census census;
};

/* relay.c */
struct mail *new_graph_mail(struct graph_letter header);
const struct graph_letter *header_of(const struct mail *mail);

/* The two steps of a letter with items or credit. */
void open_delivery(struct spar_graph *graph, struct mail *mail);
void settle_delivery(struct spar_graph *graph, struct mail *mail);

/* Sends the items and credit that are due, and returns whether there were any. */
bool send_deliveries(struct spar_graph *graph);

/* With the graph's lock. */
bool has_deliveries_due(const struct spar_graph *graph);

/* Once no task runs. */
void free_relay(struct relay *relay);

/* blueprint.c */
void write_blueprint(const struct spar_graph *graph, struct letter *letter);
struct spar_graph *read_blueprint(struct letter *letter);

#endif
