/* Checks of what a marked loop calls, made on the function that holds the loop, before SSA form.  */
#ifndef SPAR_LOOP_CHECK_CALLS_H
#define SPAR_LOOP_CHECK_CALLS_H

#include "effects/points-to/effects.h"
#include "loop/plan/variables.h"

/* The effects of the current function.  */
function_analysis *analyze_calls();

/* The range is worked out once, so its calls must only compute.  False after an error.  */
bool check_range_calls(function_analysis *analysis, const loop_nest *nest);

/* Iterations run in no order, so they must not share a file or a library's state.  False after an error.  */
bool check_body_calls(function_analysis *analysis, const loop_body &body);

#endif
