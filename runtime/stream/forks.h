/* A child of fork has only the thread that forked.  If that was in the source, and no other item was in flight, the
   child can go on with the loop, and gets new helpers. */
#ifndef SPAR_STREAM_FORKS_H
#define SPAR_STREAM_FORKS_H

#include "stream/run.h"

/* When the call that forked comes back to the scheduler in the child.  Returns only if the loop can go on. */
void resume_in_child(struct call *call, int outcome);

/* For the interposer, before posix_spawn: waits for the turn if the part asks for that. */
void order_child(void);

#endif
