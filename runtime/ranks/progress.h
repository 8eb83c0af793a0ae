/* Who talks to the other ranks for the root.  The stream's caller does, between its calls, since it is awake already.  While
   it is busy or asleep, a thread of libspar's own does, the progress thread.  A lock keeps them apart. */
#ifndef SPAR_RANKS_PROGRESS_H
#define SPAR_RANKS_PROGRESS_H

#include <stdbool.h>
#include <stdint.h>

/* Runs `first` on the progress thread, and waits for it.  False if the system refuses the thread. */
bool progress_thread_start(void (*first)(void));

/* The same for a last task, after which nobody talks.  Gives up if it cannot have the lock soon. */
void progress_thread_end(void (*last)(void));

/* `round` returns how many nanoseconds may pass before the next, or 0 if it has more to do.  Null ends the rounds. */
void set_progress_callback(int64_t (*round)(bool is_caller));

/* On the caller: makes a round, unless the progress thread is in one.  Returns its result, or else 0. */
int64_t make_progress(void);

void lock_progress(void);
void unlock_progress(void);

#endif
