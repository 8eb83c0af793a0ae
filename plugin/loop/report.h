/* -fspar-report's notes on a marked loop. */
#ifndef SPAR_LOOP_REPORT_H
#define SPAR_LOOP_REPORT_H

#include "loop/plan/plan.h"

void report_loop(const loop_plan *loop);

#endif
