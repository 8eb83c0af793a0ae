/* Which threads work on a run: the caller, helpers from the pool, and one idle helper that stays as the watchdog.

   All but team_gather are called with the run's lock.  Those that wait or work release it meanwhile. */
#ifndef SPAR_STREAM_TEAM_H
#define SPAR_STREAM_TEAM_H

#include "stream/run.h"

/* Gets the first helper, if the pool has one.  From then on the run always has one. */
bool team_gather(struct run *run);

/* The same, but the helper is a standby: it comes only if it is needed, or if the run is late. */
bool team_gather_later(struct run *run, int64_t now, int64_t expected_duration);

/* Releases the lock, and wakes the threads that the run now needs.  Returns the time, given one from before. */
int64_t team_unlock(struct run *run, int64_t now);

/* Lets the remote executor take and return items, if it is time.  Returns the time. */
int64_t team_exchange(struct run *run, int64_t now);

/* One step of the caller while the source cannot go on: a call or a wait.  Returns the time. */
int64_t team_help_or_wait(struct run *run, int64_t now);

/* Releases the lock, and waits until every helper has gone. */
void team_dismiss(struct run *run);

#endif
