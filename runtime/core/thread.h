#ifndef SPAR_CORE_THREAD_H
#define SPAR_CORE_THREAD_H

#include <stdbool.h>

/* Starts a detached thread that has as much stack as the main one, and blocks asynchronous signals.  False if the
   system refuses.  May change errno. */
bool start_thread(void (*run)(void *argument), void *argument);

/* How many of those are running. */
unsigned own_threads(void);

#endif
