/* The one pool of threads that streams and loops share.

   A job's owner works on it too, and invites helpers.  It may get fewer than it asks for, or none: the others are
   busy, or the system refuses threads.  So a job must be able to finish on its owner alone.  The pool grows to the
   largest number of helpers that any one job has asked for. */
#ifndef SPAR_CORE_POOL_H
#define SPAR_CORE_POOL_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

#include "core/caller.h"

struct job {
    void (*help)(struct job *job); /* runs on each helper, which returns when it finds no more work */
    struct caller caller;
    atomic_uint helpers; /* invited and not yet gone */
    atomic_uint raised;  /* floating-point exceptions on the helpers */

    /* Only with a gang. */
    struct call *served_call; /* of the stream in whose item the job runs, or null */
    struct job *outer;        /* the owner's gang before this one, in that item */
    struct pool_thread *const *gang;
    unsigned gang_size;
};

/* Call on the owner: helpers will be like it. */
void pool_prepare(struct job *job, void (*help)(struct job *job));

/* Invites idle threads until `helpers` are in the job or on their way, and returns how many are.
   The owner or a helper may call this, at any time before pool_dismiss returns. */
unsigned pool_invite(struct job *job, unsigned helpers);

struct pool_thread;

/* Invites one more thread, for which the pool may grow to `size`; null if there is none.  The thread may sleep on until
   pool_wake, a system call that is best made with no lock held. */
struct pool_thread *pool_enlist(struct job *job, unsigned size);
void pool_wake(struct pool_thread *thread);

/* The same, but the thread sleeps until `time`, or until it is hurried.  If the job is over by then, it has seldom cost
   a system call: a thread whose invitation is withdrawn sleeps on with its timer set, ready for the next job. */
struct pool_thread *pool_enlist_later(struct job *job, unsigned size, int64_t time);
void pool_hurry(struct pool_thread *thread); /* before pool_wake */

/* A gang is up to `wanted` helpers that come and go together, for less than each would cost alone.  Returns how many
   it has put in `gang`.  They are busy until pool_disband, which takes the place of pool_dismiss. */
unsigned pool_gather(struct job *job, struct pool_thread **gang, unsigned wanted);
void pool_disband(struct job *job, struct pool_thread *const *gang, unsigned size);

/* For a stream's item that does not return.  Its thread first waits for its gangs whose jobs lie deeper in its stack than
   `frame`.  A helper in such a gang knows the stream's call, and can drop its work at once. */
void pool_abandon_gangs_below(const void *frame);
struct call *pool_served_call(void);
_Noreturn void pool_abandon_share(void);

/* The calling helper's place in its gang, from 1.  It tends to be the same from one job to the next. */
unsigned pool_gang_index(void);

/* The calling helper. */
struct pool_thread *pool_self(void);

/* Call on a helper that is about to return: it can be invited again from now on. */
void pool_become_idle(void);

/* Call on a helper that has been cancelled, which cannot be undone: a new thread takes its place after the job. */
void pool_replace_self(void);

/* Withdraws the invitations that no thread has taken up, and waits for every helper to return. */
void pool_dismiss(struct job *job);

#endif
