/* MPI moves messages only while it is polled.  On the root, the stream's caller polls between its calls, since it is
   awake already.  While it is busy or asleep, a thread of libspar's own does: the progress thread.

   Whoever calls MPI holds the progress lock.  It is taken before a run's or a graph's lock, never after. */
#ifndef SPAR_RANKS_PROGRESS_H
#define SPAR_RANKS_PROGRESS_H

#include <stdbool.h>
#include <stdint.h>

/* Runs `first` on the progress thread, and waits for it.  False if the system refuses the thread. */
bool progress_thread_start(void (*first)(void));

/* The same for a last task, after which nobody calls MPI.  False if the task has not begun soon, or not ended in
   `patience` nanoseconds, which may be FOREVER.  Safe in a signal handler. */
bool progress_thread_end(void (*last)(void), int64_t patience);

/* `poll` is called with the progress lock.  It returns how many nanoseconds may pass before the next call, or 0 if it
   has more to do.  Null ends the polling. */
void set_progress_callback(int64_t (*poll)(bool is_caller));

/* On the caller: polls, unless the progress thread is doing so.  Returns the callback's result, or else 0. */
int64_t make_progress(void);

void lock_progress(void);
void unlock_progress(void);

#endif
