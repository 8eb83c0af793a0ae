/* The compiler replicates a call into another file on trust.  The loaded program's summaries say whether it keeps state, or
   leads to a library that nobody has vouched for; its part is then serial after all. */
#ifndef SPAR_STREAM_UNVOUCHED_H
#define SPAR_STREAM_UNVOUCHED_H

#include <spar/abi.h>

/* Returns the stream itself, or a lasting copy with such parts.  May also limit the run to one item at a time. */
const struct spar_stream *with_serial_parts(const struct spar_stream *stream, struct spar_stream_sizes *sizes);

#endif
