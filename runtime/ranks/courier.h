/* Who talks to the other ranks for home.  The stream's caller does, between its calls, since it is awake already.  While
   it is busy or asleep, a thread of libspar's own does, the courier.  A lock keeps them apart. */
#ifndef SPAR_RANKS_COURIER_H
#define SPAR_RANKS_COURIER_H

#include <stdbool.h>
#include <stdint.h>

/* Runs `first` on the courier, and waits for it.  False if the system refuses the thread. */
bool courier_start(void (*first)(void));

/* The same for a last task, after which nobody talks.  Gives up if it cannot have the lock soon. */
void courier_end(void (*last)(void));

/* `round` returns how many nanoseconds may pass before the next, or 0 if it has more to do.  Null ends the rounds. */
void set_rounds(int64_t (*round)(bool is_caller));

/* On the caller: makes a round, unless the courier is in one.  Returns its result, or else 0. */
int64_t make_round(void);

void lock_courier(void);
void unlock_courier(void);

#endif
