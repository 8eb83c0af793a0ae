/* SPAR_CHECK=1. */
#ifndef SPAR_STREAM_CHECKED_RUN_H
#define SPAR_STREAM_CHECKED_RUN_H

#include <stdbool.h>

#include "spar/abi-claims.h"
#include "spar/abi-stream.h"

/* Runs a stream in order, reports the first two items that clash, and sets `way_out`.  Returns false, with nothing run, if
   no two items can clash. */
bool stream_run_checked(const struct spar_stream *stream, void *context, int *way_out);

/* If the stream is being checked: in a parallel run, its current item would wait for the earlier users of these bytes. */
void note_checked_claim(const struct spar_stream *stream, size_t start, ptrdiff_t bytes, const struct spar_step *steps);

#endif
