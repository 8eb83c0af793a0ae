/* What a stream cost in its last run, if that was short.  A short run is over before it has measured itself, so it
   starts from these figures.  They are only hints: wrong ones cost time, never correctness. */
#ifndef SPAR_STREAM_HISTORY_H
#define SPAR_STREAM_HISTORY_H

#include "stream/run.h"

/* How long that run took, or 0 if there is no record. */
int64_t history_duration(const struct spar_stream *stream);

/* Sets the meters, and the number of items to expect. */
void history_recall(struct run *run);

/* Call when the run is drained. */
void history_record(const struct run *run, int64_t now);

#endif
