/* The root's side of a run whose parts travel.  dispatch.c sends and takes back; demand.c decides what to send. */
#ifndef SPAR_RANKS_DISPATCH_H
#define SPAR_RANKS_DISPATCH_H

#include "marshal/serialize.h"
#include "ranks/offload-plan.h"
#include "ranks/protocol.h"
#include "ranks/requests.h"
#include "stream/run.h"

struct peer {
    unsigned workers;
    unsigned calls, items; /* that it has now */
    bool is_open;
    unsigned late_batches; /* in a row */
    int64_t rests_until;
    float slowness;                  /* its time for an item, over the usual */
    LIST_OF(uint64_t) waiting_items; /* for their turn */
    uint64_t known_leaving_item;
    char *copies; /* of the reductions, once it has sent them */
};

/* The progress lock guards this. */
struct dispatch {
    struct remote_executor executor;
    struct run *run;
    const struct spar_offload *offload;
    struct offload_plan *offload_plan;
    LIST_OF(struct peer) peers; /* by rank, from 1 */
    unsigned next_peer;
    unsigned own_cpus;
    float margin; /* an item travels if it costs this many times its shipping */
    bool is_closing, has_free_cpu;
    bool awaits_first_use;        /* see find_unset_guard */
    bool has_waiting_items;       /* on other ranks, at some time in this run */
    atomic_bool has_effects_away; /* that may have to be undone there */
    _Atomic uint64_t last_item;   /* that is ending the process; or NO_ITEM */
    int64_t batch_time;           /* expected of the latest */
    int64_t last_event;
    struct request *state;
    struct serializer serializer;
};

struct order {
    struct peer *peer;
    struct ticket ticket;
    struct turn_news news;
    int64_t expected;
};

/* These need the run's lock too. */

/* While no item is worth sending, the root uses the CPUs of the other ranks on its host.  Returns whether that has
   changed. */
bool choose_root_cpus(struct dispatch *dispatch);

/* Takes a batch from the run, if one is worth sending now. */
bool choose_batch(struct dispatch *dispatch, int64_t now, struct order *order);
void note_results(struct dispatch *dispatch, struct peer *peer, const struct results *results, int64_t now);
bool has_nothing_left(const struct dispatch *dispatch);

/* These do not. */
void note_shipping(struct stage_plan *plan, int64_t nanoseconds, unsigned items, size_t bytes, int64_t now);
void prepare_demand(struct dispatch *dispatch);

/* On the thread that ends the process: whether the other ranks must be told, so that they can undo later items. */
bool ranks_have_effects(void);

/* With the progress lock: tells the other ranks to stop serving. */
void dismiss_ranks(void);

int run_with_ranks(const struct spar_offload *offload, void *context);

#endif
