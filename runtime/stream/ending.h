/* What follows the last call of a part: undoing the work ahead, the epilogue, and any exit. */
#ifndef SPAR_STREAM_ENDING_H
#define SPAR_STREAM_ENDING_H

#include "stream/run.h"

/* On the caller, once the helpers have gone.  Destroys the run, and returns what the epilogue does. */
int run_conclude(struct run *run);

/* On a helper, which keeps the lock so that the source gets no further if it wakes.  Returns only if the epilogue ends in
   a jump, which the caller must carry on. */
void exit_past_source(struct run *run);

/* The call's item is the oldest, and its fault ends the process.  Stops the later items, undoes their work, and keeps the
   lock. */
void end_stream_at(struct call *call);

#endif
