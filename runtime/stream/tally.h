/* What SPAR_STATS and SPAR_TRACE learn of streams.  Call these only if the process is observed. */
#ifndef SPAR_STREAM_TALLY_H
#define SPAR_STREAM_TALLY_H

#include "core/observation.h"
#include "stream/run.h"

/* A call of a part or of the source has finished so many items.  Needs the run's lock, if it has helpers. */
void tally_call(struct run *run, const struct call *call, unsigned items, int64_t now);

/* Adds a finished run to its stream's totals. */
void tally_run(const struct run *run);

#endif
