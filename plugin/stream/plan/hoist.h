#ifndef SPAR_STREAM_PLAN_HOIST_H
#define SPAR_STREAM_PLAN_HOIST_H

#include "syntax/annotation.h"

/* Makes each statement evaluate its stage calls before the operands that do not feed them, so that those land in the
   part after the stage.  `late_stage`, if not null, counts as a stage too.  May be repeated. */
void hoist_stage_calls(const annotation *stream, tree *body, tree late_stage);

#endif
