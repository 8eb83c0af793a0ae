/* What a run keeps about its items' effects outside the process.  All of it starts zeroed. */
#ifndef SPAR_STREAM_SPECULATION_STATE_H
#define SPAR_STREAM_SPECULATION_STATE_H

#include <stddef.h>

#include "core/wait.h"
#include "stream/spans.h"

/* See journal.h. */
struct journal {
    light_lock commit_lock; /* held while records are carried out; taken before `lock` */
    light_lock lock;        /* guards the rest */
    struct call *holder;    /* the current call of the thread that has it */
    struct record *oldest, *newest;
    uint64_t committed;  /* no record of an item up to this one stays */
    atomic_size_t bytes; /* of all records, apart from files' old contents */
    bool is_closed;      /* it has been rolled back */
};

/* See output-log.h. */
struct output_log {
    struct item_output *_Atomic items; /* null until one prints */
    _Atomic uint64_t turn;             /* one more than the item that the sink takes next; or 0 */
    atomic_size_t bytes;
    atomic_bool has_stream_text; /* for a C++ stream, at some time */
    uint64_t ordered_parts;      /* a bit for each part whose output waits for the earlier items', as in spar_stream */
};

/* See resources.h.  These are hints, which any thread may change. */
struct resources {
    atomic_uint most_window; /* 0 until something has run short */
    atomic_int descriptor_limit, first_descriptor;
    atomic_bool lacks_descriptors;
    size_t address_limit; /* 0 if there is none */
    atomic_size_t first_usage;
};

struct speculation {
    uint64_t id; /* of the run, from 1; 0 if only its source can leave the loop, and no output must be put in order */
    struct journal journal;
    struct output_log output;
    struct input_log *input_logs; /* by the part's number; null if no input is ever put back */
    bool keeps_input_logs;        /* for the enclosing item, which is speculative too */
    bool is_under_lock;           /* that item holds one */
    struct resources resources;

    /* See deferred-effects.h.  The run's lock guards the queue. */
    struct span_queue *deferring_items;
    _Atomic uint64_t deferring_end; /* one more than the newest of them */
};

#endif
