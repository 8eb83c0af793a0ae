#ifndef SPAR_CORE_THREAD_H
#define SPAR_CORE_THREAD_H

#include <stdbool.h>

/* Starts a detached thread that has as much stack as the main one, and blocks asynchronous signals.  False if the
   system refuses.  May change errno. */
bool start_thread(void (*run)(void *argument), void *argument);

/* How many of those are running. */
unsigned own_threads(void);

/* Under a limit on address space: keeps malloc's arenas to a small share of it, and says whether one more stack keeps the
   stacks to theirs.  A smaller stack would fail where the program's does not. */
bool make_room_for_thread(void);

#endif
