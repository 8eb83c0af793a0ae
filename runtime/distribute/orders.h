/* The messages about distributed loops.  Addresses are the root's.  A rank follows its orders one after another. */
#ifndef SPAR_DISTRIBUTE_ORDERS_H
#define SPAR_DISTRIBUTE_ORDERS_H

#include "core/float-environment.h"
#include "loop/footprint.h"
#include "marshal/message.h"
#include "loop/loop.h"

/* A range of the root's memory that a rank has room for. */
struct mirrored {
    struct byte_range range;
    uint64_t reference; /* if it is an image, whose counterpart on the rank serves; or 0 */
};

struct move {
    struct byte_range range;
    int32_t peer, is_sent;
};

/* The lists follow in this order, and then the context and its reductions if there is a loop. */
struct block_order {
    uint64_t kind;
    uint64_t loop; /* a static reference, or 0 */
    uint64_t wants_reply, has_mirrors;
    uint64_t mirrors;     /* all that it is to have, if they have changed */
    uint64_t write_backs; /* stretches whose changes go to the root */
    uint64_t pointers;    /* that the loop follows */
    uint64_t moves;       /* two ranks list those between them in one order */
    uint64_t snapshots;   /* ranges that the loop writes in part */
    struct blocks blocks; /* of the share */
    struct float_environment environment;
};

/* The patches follow, and then the context with its reductions and the outcome, if there was a loop. */
struct block_reply {
    uint64_t kind, patches;
};

/* A context with copies of its own, which has what its reductions need. */
void add_context(struct message *message, const struct spar_loop *loop, void *context);

/* Returns such a context, from malloc. */
void *take_context(struct message *message, const struct spar_loop *loop);

void add_outcome(struct message *message, const struct spar_loop *loop, const struct share_outcome *outcome);
struct share_outcome take_outcome(struct message *message, const struct spar_loop *loop, const void *context);

/* Carries the moves out, and waits for them.  `local` gives this rank's place for a range. */
void make_moves(const struct move *moves, size_t count, struct byte_range (*local)(struct byte_range range));

#endif
