/* Runs a stream's items outside the process.  ranks/dispatch.c, in the layer above, fills in this table for a run. */
#ifndef SPAR_STREAM_REMOTE_EXECUTOR_H
#define SPAR_STREAM_REMOTE_EXECUTOR_H

#include <stdbool.h>
#include <stdint.h>

#include "spar/abi-stream.h"

struct run;

struct remote_executor {
    unsigned workers;    /* in other processes */
    unsigned host_cpus;  /* that the run may use while the other ranks on this host get no items */
    const bool *travels; /* by part */
    bool needs_caller;   /* no other thread may use it, so nothing may be away while the source runs */

    /* None of these is called with the run's lock.  Between the first two, a thread of the remote executor's may take
       and return items by itself.  `close` may be called again. */
    void (*open)(struct run *run);
    void (*close)(void);

    /* Takes and returns items.  The result is how long the caller may sleep, or FOREVER; 0 if it had better not. */
    int64_t (*exchange)(void);

    /* The last call.  Merges the other ranks' reductions, if the loop has not ended in an exit. */
    void (*conclude)(const struct run *run, bool merges);

    /* The run's lock guards the rest. */
    bool is_open;
    bool takes_all; /* no worker here starts a part that travels */
    unsigned calls; /* batches that are away */
    /* ranks that have yet to be told that the run is over or to answer, and the state while it is being sent */
    unsigned pending_replies;
    unsigned lead;    /* items that the window needs in addition */
    float least_cost; /* of an item that may be worth an exchange */
    int64_t last_exchange;
};

/* spar_stream_run; the remote executor may be null. */
int stream_run(const struct spar_stream *stream, void *context, struct remote_executor *executor);

#endif
