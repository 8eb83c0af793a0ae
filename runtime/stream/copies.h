/* The start and the end of the workers' scratch and reduce variables. */
#ifndef SPAR_STREAM_COPIES_H
#define SPAR_STREAM_COPIES_H

#include "stream/run.h"

/* Before the first item, on the caller. */
void copies_set_up(struct run *run);

/* Before a worker slot's first call, if it is not set up.  Returns SPAR_DONE or CALLED_EXIT. */
int copies_set_up_worker(const struct run *run, struct call *worker);

/* False if the user could speed them up by making their functions stages. */
bool copies_may_overlap(const struct spar_stream *stream);

/* When no part is running any more. */
void copies_tear_down(struct run *run);

#endif
