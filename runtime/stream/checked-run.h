/* SPAR_CHECK=1. */
#ifndef SPAR_STREAM_CHECKED_RUN_H
#define SPAR_STREAM_CHECKED_RUN_H

#include <stdbool.h>

#include "spar/abi-stream.h"

/* Runs a stream in order, reports the first two items that clash, and sets `way_out`.  Returns false, with nothing run, if
   no two items can clash. */
bool stream_run_checked(const struct spar_stream *stream, void *context, int *way_out);

#endif
