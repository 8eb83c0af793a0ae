/* Working ahead must not use up the descriptors or the address space that the sequential loop would have had.

   The oldest item cannot wait for what later ones hold.  So items that are ahead take only half of what was free, and
   past that they wait for their turn, and the window shrinks.  A call that fails all the same waits and is made again.
   These are for this thread's item, if it has one, and keep errno. */
#ifndef SPAR_STREAM_RESOURCES_H
#define SPAR_STREAM_RESOURCES_H

#include "stream/run.h"

/* A short run that `repeats` an earlier one saves the system calls, and takes the limits as they were. */
void resources_begin(struct run *run, bool repeats);

void before_opening(void);
void after_opening(int descriptor);

void before_allocating(size_t bytes);

/* After a call that failed with errno: waits until another try may succeed, or returns false.  `*tries` starts as 0. */
bool should_try_again(unsigned *tries);

#endif
