/* A branch that skips a stage runs in a later part:

       if (is_folder(entry)) { mkdir(entry->name, 0777); continue; }
       extract(entry);

   If it changes files, the items behind it go on until they come to a file by its name.  There they wait for it. */
#ifndef SPAR_STREAM_DEFERRED_EFFECTS_H
#define SPAR_STREAM_DEFERRED_EFFECTS_H

#include "stream/run.h"

/* Waits until the earlier items that took such a branch are done, or abandons this thread's item. */
void await_deferred_effects(void);

/* With the run's lock: the oldest item in flight that has taken such a branch, or NO_ITEM. */
uint64_t first_deferring_item(const struct run *run);

void deferred_effects_end(struct run *run);

#endif
