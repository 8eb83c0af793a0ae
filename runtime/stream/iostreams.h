/* libspar's share of the work on C++'s streams; see spar/abi-cxx.h. */
#ifndef SPAR_STREAM_IOSTREAMS_H
#define SPAR_STREAM_IOSTREAMS_H

#include "stream/output-log.h"

/* For output of the kinds OUTPUT_STREAM_TEXT and OUTPUT_STREAM_FLUSH. */
void write_to_iostream(const struct output *output);

/* Comes before a `read` by an item that is ahead. */
void save_watched_buffer(void *buffer, size_t bytes);

#endif
