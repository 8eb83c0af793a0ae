#ifndef SPAR_LOOP_CHECK_OPEN_CLASHES_H
#define SPAR_LOOP_CHECK_OPEN_CLASHES_H

#include "emit/checks.h"
#include "loop/plan/plan.h"

/* In an iteration that has passed its checks: what is left for SPAR_CHECK=1 to find.  */
open_clashes find_open_clashes(const loop_plan *loop);

#endif
