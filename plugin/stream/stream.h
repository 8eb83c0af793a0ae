/* Streams, as the rest of the plugin sees them. */
#ifndef SPAR_STREAM_STREAM_H
#define SPAR_STREAM_STREAM_H

#include "syntax/annotation.h"

/* In the front end: surrounds the loop with markers, and moves stage calls to the front of their statements. */
void prepare_stream(tree *loop, annotation *mark);

/* `function` was declared, and perhaps called in a stream, before it was known to be a stage. */
void note_late_stage(tree function);

/* Plans, checks and lowers every stream in the file. */
void lower_streams();

#endif
