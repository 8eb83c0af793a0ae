/* The messages between the root and the ranks that serve it.  Each starts with one of these. */
#ifndef SPAR_RANKS_PROTOCOL_H
#define SPAR_RANKS_PROTOCOL_H

#include <stdint.h>

#include "core/float-environment.h"
#include "stream/spans.h"

enum message_kind {
    /* From the root. */
    OPEN_RUN = 1,
    BATCH,
    TURN_NEWS,
    CLOSE_RUN,
    STOP,
    /* To the root. */
    RESULTS,
    OUTPUT,
    RUN_CLOSED,
    /* From the root, and in answer. */
    SURROUNDINGS,
    /* The rest of these messages is known only to their services; see ranks/services.h. */
    FIRST_SERVICE_KIND,
    ABOUT_BLOCKS = FIRST_SERVICE_KIND,
    ABOUT_GRAPH,
    MESSAGE_KINDS
};

/* From the root, a description follows for each of `needs`.  The answer has those that the rank cannot meet. */
struct surroundings {
    uint64_t kind, needs;
};

/* Comes before a rank's first batch of a run.  The state's archive follows. */
struct open_run {
    uint64_t kind, offload;
    uint64_t frame_bytes, context_alignment, tracks_writes;
    uint64_t has_effects;        /* outside the process, of items that may be speculative */
    uint64_t replaces_constants; /* so the rank puts its own back after the run */
    struct float_environment environment;
};

/* All items before the first have passed the sink.  The second may be NO_ITEM. */
struct turn_news {
    uint64_t oldest_item, leaving_item;
};

/* TURN_NEWS and STOP. */
struct news_message {
    uint64_t kind;
    struct turn_news news;
};

/* Goes out with a batch, and comes back with its results. */
struct ticket {
    struct span span;
    uint64_t part;
    int64_t sent; /* by the root's clock */
};

/* An archive for each item follows. */
struct batch {
    uint64_t kind;
    struct ticket ticket;
    struct turn_news news;
    uint64_t first_frame; /* of the span */
    uint32_t count;
    uint8_t is_exact, has_own_context;
    uint8_t may_be_cut, unused; /* if it takes far longer than expected */
    int64_t expected;           /* nanoseconds; 0 if unknown */
};

/* The ranges to undo follow, a write-back for each item, then any exit_record with its two texts, and the output. */
struct results {
    uint64_t kind;
    struct ticket ticket;
    uint32_t count;
    int32_t outcome;
    uint64_t stopped_at; /* the frame of the item that leaves, or of the first that was not started; or 0 */
    uint64_t is_interim; /* that item waits for its turn, and further results will be for it alone */
    int64_t nanoseconds;
    uint64_t raised; /* floating-point exceptions */
};

/* Its text follows.  A list of these, after their count, comes last before the output of the rank as a whole.  It is
   also all of the message OUTPUT, which has the output of an item whose turn has come. */
struct output_record {
    uint64_t item, bytes;
    uint32_t descriptor, kind; /* the first is 0 for fflush(NULL) */
};

struct exit_record {
    int32_t function, status, error_number;
    uint32_t line;
};

/* RUN_CLOSED has the write-back of the state and the reductions, the output, and a list of leftover folders. */
struct close_run {
    uint64_t kind, wants_reply;
    struct turn_news news;
    uint64_t copies; /* where the root takes the reductions */
};

#endif
