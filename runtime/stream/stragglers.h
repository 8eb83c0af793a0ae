/* A straggler is a call on an item past the one that leaves, which goes on and on: it may be in an endless loop over data
   that the sequential program never saw.  A signal makes it abandon its item, at a place where that is safe.  All calls are
   stragglers once a signal's handler has jumped out of the caller's wait. */
#ifndef SPAR_STREAM_STRAGGLERS_H
#define SPAR_STREAM_STRAGGLERS_H

#include "stream/run.h"

/* With the run's lock.  The first says whether the watchdog should call the second. */
bool may_have_stragglers(const struct run *run);
void interrupt_stragglers(struct run *run, int64_t now);

/* For the handler of faults. */
bool is_straggler_signal(const siginfo_t *information);
void abandon_if_safe(const ucontext_t *context);

#endif
