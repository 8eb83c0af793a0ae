#ifndef SPAR_STREAM_PLAN_ISOLATE_H
#define SPAR_STREAM_PLAN_ISOLATE_H

#include "syntax/annotation.h"

/* Gives a stage call a block of its own.  The stage also takes the loads and the store of variables that are its own,
   as in `state = step(state, x)`; any other result is assigned in the next block. */
void isolate_stage_call(const annotation *mark, gcall *call);

#endif
