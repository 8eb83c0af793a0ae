/* A serving rank's side of one run.  server.c has its letters, and visit.c its workers. */
#ifndef SPAR_RANKS_VISIT_H
#define SPAR_RANKS_VISIT_H

#include "core/pool.h"
#include "core/wait.h"
#include "marshal/borrow.h"
#include "ranks/post.h"
#include "ranks/protocol.h"

/* A batch, from its letter's arrival until its results have left. */
struct task {
    struct batch batch;
    struct mail *request, *reply;
    struct ledger ledger;
    char *frames; /* each followed by a context, if the batch has them */
    size_t frames_room;
    struct task *next;
};

struct task_queue {
    struct task *first, **end;
};

static inline void push_task(struct task_queue *queue, struct task *task) {
    task->next = NULL;
    *(queue->first ? queue->end : &queue->first) = task;
    queue->end = &task->next;
}

static inline struct task *pop_task(struct task_queue *queue) {
    struct task *task = queue->first;
    if (task)
        queue->first = task->next;
    return task;
}

struct run_visit {
    const struct spar_travel *travel; /* null between runs */
    struct open_run opening;
    char *context, *sample;
    struct ledger state;
    block_index state_index;
    unsigned workers;
    struct float_environment own_environment;
    int inherited_exceptions;
    struct job job;
    bell finished_bell;

    light_lock lock; /* guards the rest */
    struct task_queue waiting, finished;
    unsigned active;
    struct seat *seats, *free_seats;
};

/* Once the state is open. */
void visit_begin(struct run_visit *visit);

/* Finds threads for the waiting tasks.  With `may_work`, this one may be such a thread for one of them. */
void visit_work(struct run_visit *visit, bool may_work);

/* When all tasks are finished.  Adds the state's and the reductions' return to the reply, if there is one. */
void visit_end(struct run_visit *visit, uint64_t home_copies, struct letter *reply);

/* Frees what visit_end has given back, and the state. */
void visit_clear(struct run_visit *visit);

/* The stage that this thread is in, or null. */
const char *running_stage(void);

#endif
