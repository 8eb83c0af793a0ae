#ifndef SPAR_STREAM_PLAN_FORKS_H
#define SPAR_STREAM_PLAN_FORKS_H

#include "stream/plan/plan.h"

/* Whether the source is seen to fork, and each such child to end or call exec before it could reach a stage. */
bool children_stay_out(stream_plan *plan);

#endif
