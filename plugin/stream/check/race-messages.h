/* The errors for memory that a stream's parts cannot share. */
#ifndef SPAR_STREAM_CHECK_RACE_MESSAGES_H
#define SPAR_STREAM_CHECK_RACE_MESSAGES_H

#include "stream/plan/plan.h"

/* One error for each variable or object, with both places and the fix. */
void report_races(stream_plan *plan, const vec<const conflict *> &races);

#endif
