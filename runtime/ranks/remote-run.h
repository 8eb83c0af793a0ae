/* A serving rank's side of one run.  server.c has its messages, and remote-run.c its workers. */
#ifndef SPAR_RANKS_REMOTE_RUN_H
#define SPAR_RANKS_REMOTE_RUN_H

#include "core/pool.h"
#include "core/wait.h"
#include "marshal/deserialize.h"
#include "ranks/protocol.h"
#include "ranks/requests.h"

/* A batch, from its message's arrival until its results have left. */
struct task {
    struct batch batch;
    struct request *request, *reply;
    struct request *interim; /* for the results so far, if an item waits for its turn; null if none can */
    struct write_back_log log;
    char *frames; /* each followed by a context, if the batch has them */
    size_t frames_room;
    struct task *next;
};

struct task_queue {
    struct task *first, **end;
};

static inline void push_task(struct task_queue *queue, struct task *task) {
    task->next = NULL;
    if (queue->first)
        *queue->end = task;
    else
        queue->first = task;
    queue->end = &task->next;
}

static inline struct task *pop_task(struct task_queue *queue) {
    struct task *task = queue->first;
    if (task)
        queue->first = task->next;
    return task;
}

struct remote_run {
    const struct spar_offload *offload; /* null between runs */
    struct open_run opening;
    char *context, *sample;
    struct write_back_log state;
    block_index state_index;
    unsigned workers;
    struct float_environment own_environment;
    int inherited_exceptions;
    struct job job;
    event finished_event;

    light_lock lock; /* guards the rest */
    struct task_queue waiting, finished;
    LIST_OF(struct task *) held;                /* whose interim results are ready */
    struct items_output *_Atomic urgent_output; /* that is to be sent after those; null again once it has left */
    unsigned active, held_workers;
    struct worker_slot *worker_slots, *free_worker_slots;
};

/* Whether items must be able to wait, or to remember what they write.  The serving thread runs no batch then. */
static inline bool follows_turns(const struct remote_run *remote) {
    const struct spar_stream *stream = remote->offload->stream;
    return remote->opening.has_effects || (stream->attachments_offset && stream->last_possible_leaver);
}

/* Whether some item may be speculative, or have output to put in order. */
static inline bool may_hold_items(const struct remote_run *remote) {
    const struct spar_stream *stream = remote->offload->stream;
    return (stream->last_possible_leaver || remote->opening.has_effects) && !stream->unordered;
}

/* Once the state is open. */
void remote_run_begin(struct remote_run *remote);

/* Finds threads for the waiting tasks.  With `may_work`, this one may be such a thread for one of them. */
void remote_run_work(struct remote_run *remote, bool may_work);

/* When all tasks are finished.  Adds the state's and the reductions' write-back to the reply, if there is one. */
void remote_run_end(struct remote_run *remote, uint64_t root_copies, struct message *reply);

/* Frees what remote_run_end has written back, and the state. */
void remote_run_clear(struct remote_run *remote);

/* The stage that this thread is in, or null. */
const char *running_stage(void);

#endif
