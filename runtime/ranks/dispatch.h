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
    float slowness; /* its time for an item, over the usual */
    char *copies;   /* of the reductions, once it has sent them */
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
    int64_t batch_time; /* expected of the latest */
    int64_t last_event;
    struct request *state;
    struct serializer serializer;
};

struct order {
    struct peer *peer;
    struct ticket ticket;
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

/* With the progress lock: tells the other ranks to stop serving. */
void dismiss_ranks(void);

int run_with_ranks(const struct spar_offload *offload, void *context);

#endif
