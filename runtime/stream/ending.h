/* What follows the last call of a part: undoing the work ahead, the epilogue, and any exit. */
#ifndef SPAR_STREAM_ENDING_H
#define SPAR_STREAM_ENDING_H

#include "stream/run.h"

/* On the caller, once the helpers have gone.  Destroys the run, and returns what the epilogue does. */
int run_conclude(struct run *run);

/* On a helper, which keeps the lock so that the source gets no further if it wakes. */
_Noreturn void exit_past_source(struct run *run);

#endif
