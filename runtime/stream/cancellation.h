/* pthread_cancel of a thread that runs a stream also cancels its helpers.  So it acts at the program's own cancellation
   points, on whichever thread reaches one, and that item leaves the loop. */
#ifndef SPAR_STREAM_CANCELLATION_H
#define SPAR_STREAM_CANCELLATION_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <sys/queue.h>

/* Each of the program's threads has one. */
struct cancellation {
    atomic_bool is_requested;
    LIST_HEAD(cancellable_helpers, cancellable_helper) helpers;
};

/* On a helper's stack, for its stay. */
struct cancellable_helper {
    pthread_t thread;
    LIST_ENTRY(cancellable_helper) link;
};

/* This thread's, or `enclosing` on a helper.  Null if cancellation is disabled. */
struct cancellation *cancellation_for_run(struct cancellation *enclosing);

/* On a helper, at the start and the end of its stay.  `cancellation` may be null. */
void join_cancellation(struct cancellation *cancellation, struct cancellable_helper *self);
void leave_cancellation(struct cancellation *cancellation, struct cancellable_helper *self);

/* For the interposer; `cancel` is libc's. */
int cancel_with_helpers(pthread_t thread, int (*cancel)(pthread_t));

/* A thread must not end by its helper's cancellation while the thread that cancels it still uses its id. */
void await_canceller(void);

#endif
