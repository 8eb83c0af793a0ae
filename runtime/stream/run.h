/* One run of a stream.  docs/runtime.md describes the scheduler.

   layout.c sizes and allocates a run; flow.c moves its items between queues; pace.c sizes the calls and the window;
   team.c decides which thread works; watchdog.c rescues items from calls that take too long; ending.c leaves the loop;
   turn.c makes an item wait for the earlier ones;
   copies.c starts and ends the workers' variables; history.c carries costs from one run to the next; tally.c adds them
   up for the user. */
#ifndef SPAR_STREAM_RUN_H
#define SPAR_STREAM_RUN_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/param.h>

#include "core/pool.h"
#include "core/wait.h"
#include "spar/abi-stream.h"
#include "stream/cancellation.h"
#include "stream/exits.h"
#include "stream/remote-executor.h"
#include "stream/spans.h"
#include "stream/speculation-state.h"

#define NO_ITEM UINT64_MAX

/* Recent time and items, with older ones fading. */
struct meter {
    float nanoseconds, items;
};

/* All time and items; kept only if the process is observed. */
struct tally {
    int64_t nanoseconds;
    uint64_t items;
};

static inline void tally_add(struct tally *tally, int64_t nanoseconds, uint64_t items) {
    tally->nanoseconds += nanoseconds;
    tally->items += items;
}

/* A part of the stream, and the items that wait for it. */
struct part_state {
    _Alignas(CACHE_LINE) struct meter meter;
    uint64_t next_item;      /* of a serial part, in an ordered stream */
    unsigned group_calls;    /* running, of all parts whose group this is */
    bool group_is_serving;   /* one of them is serial */
    unsigned group_away;     /* the same for calls on other ranks */
    unsigned group_reserved; /* how many of the group's replicas are kept for those */
    struct span_queue queue;
    struct tally here, away; /* the second on other ranks */
};

enum { MISSING_PATHS = 61 };

/* The buffer to which the item in that frame has last printed; see output_log_lengthen. */
struct printing {
    const char *frame;
    struct output_buffer *buffer; /* or null */
};

/* Generated code at work on a span: a part, or the source filling the slots that it was granted. */
struct call {
    _Alignas(2 *
             CACHE_LINE) struct spar_cursor cursor; /* written for each item, so alone in a prefetched pair of lines */
    struct exit_call exit;
    jmp_buf *lanes_fault;                  /* where a fault leads, while its items run in lanes */
    _Alignas(CACHE_LINE) struct span span; /* what has not been passed on; empty between calls */
    uint64_t first_item;
    uint64_t first_unwritten; /* in the sink: the first item whose output may still be in the log */
    bool may_be_blocked;      /* its items have started without regard to their claims */
    unsigned part;
    unsigned passed;        /* items of this call that have been passed on */
    unsigned items_at_once; /* that it may have started; changes without the lock */
    unsigned looks;         /* that the watchdog still owes it, because it may hide finished items */
    struct run *run;
    pthread_t thread;            /* of the latest call */
    uint64_t item_of_first_slot; /* the number that the item in slot 0 would have, if the span reached that far */
    uint64_t locking_item;
    int locks; /* that the program holds for that item */
    bool is_overdue;
    bool is_waiting;  /* for its item's turn */
    bool keeps_place; /* it is brief and serial, and its thread will go on with the next expensive item */
    int64_t began, deadline;
    struct printing printing;
    bool lacks_copies;          /* they are set up before its first call */
    int64_t set_up_nanoseconds; /* the part of this call that their set-up took */
    struct call *next_free;
    uint64_t missing_paths[MISSING_PATHS]; /* digests; see interpose/items/names.c */
};

/* What layout.c fixes for the run.  Only under MPI do the first three change, with the lock. */
struct limits {
    unsigned workers; /* calls at once of the replicated parts that have no limit of their own */
    unsigned threads; /* at work at once, with those parts too */
    unsigned cpus;
    unsigned remote;       /* workers on other ranks */
    unsigned worker_slots; /* the caller's, and one for each helper */
    unsigned pool_size;    /* to which this run may grow the pool */
    unsigned least_window, most_window;
    uint64_t most_in_flight, in_order_from; /* as in spar_stream_sizes */
};

/* What pace.c derives from the meters. */
struct pace {
    unsigned window;
    unsigned span;         /* the most items in a call */
    unsigned last_span;    /* the least to which that shrinks as the last items are shared out */
    unsigned sink_span;    /* the most in a call of the sink */
    unsigned batch;        /* new items that are worth waking a helper */
    unsigned threads;      /* worth having at work */
    unsigned helpers;      /* how many of them are not the caller */
    unsigned read_ahead;   /* the most items that wait for the first part, or 0 for any number */
    float brief_call;      /* the nanoseconds up to which a serial call keeps its thread's place */
    bool caller_helps;     /* while the source has more to give */
    bool single_items_pay; /* the lock keeps up if every thread takes one item at a time */
};

/* The first item, so far, that leaves the loop. */
struct leaving_item {
    uint64_t item; /* or NO_ITEM */
    char *frame;
    unsigned part; /* the source is 0 */
    int outcome;
    struct exit_call exit;
};

/* The items that wait for their turn; see turn.c. */
struct turns {
    unsigned waiting;
    atomic_uint progress; /* they sleep on this */
    uint64_t last_item;   /* the newest that has waited, or 0 */
    bool are_frequent;
    bool is_relieved, has_relief_slot;
    struct job relief;
    int64_t nanoseconds; /* of all waits */
    const char *reason;  /* of the last */
};

enum turn {
    TURN_PENDING,
    TURN_HAS_COME,
    TURN_NEVER_COMES /* an earlier item leaves the loop */
};

struct output;
typedef void output_sender(struct call *call, const struct output *output);

/* As wait_for_items, for all earlier items. */
typedef enum turn turn_waiter(struct call *call, int64_t nanoseconds);

enum source_state { SOURCE_RUNS, SOURCE_WAITS, SOURCE_ENDED };

enum watchdog_state { NO_WATCHDOG, WATCHDOG_TICKS, WATCHDOG_SLEEPS, WATCHDOG_CALLED };

struct run {
    /* Constant once the run has started. */
    const struct spar_stream *stream;
    void *context;
    struct remote_executor *executor;  /* or null */
    struct call *enclosing;            /* of another stream, in whose item this one runs; or null */
    struct cancellation *cancellation; /* of the program's thread; null if that is disabled */
    int cancel_type;                   /* the caller's; in the run it is deferred */
    turn_waiter *await_remote_turn;    /* null, unless this stands in for a run on another rank; see ranks/proxy.h */
    output_sender *send_output;        /* likewise; after what the log has */
    struct limits limits;
    struct claims *claims; /* or null */
    bool notes_claims;     /* there, or for SPAR_CHECK */
    void *memory;
    struct part_state *part_states;
    struct call *worker_slots;
    char *ring, *copies;
    size_t stride, copies_stride;
    pthread_t caller;
    int caller_errno;
    bool is_nested, has_lazy_copies;
    bool destroys_later_items; /* as it ends; the source's call stands for each of them */
    bool has_handler;          /* an exception that leaves the loop may be caught */
    bool heeds_failures;       /* it may be from `new` or a library, and the handler may look at what items have done */
    bool has_elastic_window;   /* it may stretch far while a call is late */
    int64_t began;
    unsigned expected_items; /* from history, or 0 */

    /* Only the caller's. */
    struct refills *refills; /* or null */
    bool has_helpers;
    bool goes_alone;                     /* it holds locks that helpers may need, or has been cancelled */
    bool is_forked, child_is_stranded;   /* see forks.c */
    struct exit_catcher *forked_catcher; /* which the child takes up again */
    unsigned thread_exits_before;        /* thread_exits_caught at the start */
    unsigned lockstep_items;
    int result;                          /* of the epilogue */
    int64_t created, copies_nanoseconds; /* if the process is observed */

    _Alignas(CACHE_LINE) struct job job;
    _Alignas(CACHE_LINE) event caller_event;
    _Alignas(CACHE_LINE) event watchdog_event;

    _Alignas(CACHE_LINE) struct speculation speculation;

    /* The lock guards all that follows, the part states, and the worker slots but for their cursors. */
    _Alignas(CACHE_LINE) light_lock lock;
    enum source_state source_state;
    enum watchdog_state watchdog;
    bool caller_waits;
    bool caller_watches; /* while it waits, for want of an idle helper */
    bool is_over;
    bool has_lent_buffer;      /* to the newest item; see refills.c */
    unsigned calls;            /* of parts, running now */
    unsigned helper_calls;     /* those on helpers */
    unsigned replicated_calls; /* those that count against limits.workers */
    unsigned kept_places;      /* the same, for serial calls that keep their place */
    unsigned overdue_calls;    /* those that the watchdog found late */
    unsigned hiding;           /* calls, the source's too, that may hold finished items and are owed a look */
    unsigned helpers;          /* invited and not gone */
    unsigned arriving;         /* those that have not yet looked for work */
    unsigned worker_slots_used;
    uint64_t produced, retired;  /* the second is also read without the lock */
    struct pool_thread *standby; /* an arriving helper that sleeps until the run is late */
    struct call *free_worker_slots;
    struct pace pace;
    struct meter source_meter;
    struct tally source_tally;
    int64_t tick;
    struct span_queue free_slots; /* numbered by slot */
    struct leaving_item leaving;
    /* A signal's handler has left the caller's wait by longjmp.  The oldest item makes that jump. */
    atomic_bool is_interrupted;
    struct exit_call interruption;
    bool has_run_epilogue; /* on a helper, where it ended in a jump */
    int64_t stragglers_since;
    uintptr_t own_code, own_code_bytes; /* the segment that has the stream, once a straggler needs that */
    struct turns turns;
    struct call source;
};

static inline char *frame_at(const struct run *run, unsigned slot) {
    return run->ring + slot * run->stride;
}

/* The calling thread has the first worker slot. */
static inline struct call *callers_slot(const struct run *run) {
    return run->worker_slots;
}

static inline unsigned sink_index(const struct run *run) {
    return (unsigned)run->stream->part_count - 1;
}

static inline bool is_in_sink(const struct call *call) {
    return call != &call->run->source && call->part == sink_index(call->run);
}

/* Whether the program goes on after the loop, on the calling thread. */
static inline bool leaves_by_jump(const struct leaving_item *leaving) {
    return leaving->outcome == SPAR_JUMPS || (leaving->outcome == CALLED_EXIT && is_jump(&leaving->exit));
}

static inline bool is_leaving(const struct run *run) {
    return run->leaving.item != NO_ITEM;
}

#endif
