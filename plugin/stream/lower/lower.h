/* Replaces a checked stream with functions, a descriptor and a call of the runtime. */
#ifndef SPAR_STREAM_LOWER_LOWER_H
#define SPAR_STREAM_LOWER_LOWER_H

#include "stream/plan/plan.h"

void lower_stream(stream_plan *plan);

#endif
