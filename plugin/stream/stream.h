/* Streams, as the rest of the plugin sees them. */
#ifndef SPAR_STREAM_STREAM_H
#define SPAR_STREAM_STREAM_H

#include "stream/plan/prepare.h"

/* Plans, checks and lowers every stream in the file. */
void lower_streams();

#endif
