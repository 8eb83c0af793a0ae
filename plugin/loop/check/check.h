/* Whether a planned loop keeps its sequential meaning, on its back end.  Each check returns false after an error.  */
#ifndef SPAR_LOOP_CHECK_CHECK_H
#define SPAR_LOOP_CHECK_CHECK_H

#include "effects/points-to/effects.h"
#include "loop/plan/body.h"
#include "loop/plan/plan.h"

/* check.cc: in the function that holds the loop, before SSA form; then in its iteration.  They make the checks below.  */
bool check_body(function_analysis *analysis, const loop_body &body);
bool check_iteration(loop_plan *loop);

/* calls.cc: the effects of the current function, which holds these loops.  */
function_analysis *analyze_calls(const vec<const annotation *> &marks);

/* The range is worked out once, so its calls must only compute.  */
bool check_range_calls(function_analysis *analysis, const loop_nest *nest);

/* Iterations run in no order, so they must not share a file or a library's state.  */
unsigned find_ordered_effects(function_analysis *analysis, const loop_body &body); /* of spar_loop_effect */
bool check_body_calls(function_analysis *analysis, const loop_body &body);

/* assumptions.cc: what is left for the link to check.  Returns a pointer for the descriptor.  */
tree record_assumptions(const loop_body &body);

/* variables.cc */
bool check_openmp_calls(const loop_body &body);
bool check_assignments(const loop_body &body);
bool check_globals(const loop_plan *loop);

/* dependences.cc: fills in the open pairs.  */
bool check_dependences(loop_plan *loop);
/* Sets `is_own` in each argument: a guess, which tells fusion what is worth trying.  */
void find_shared_arguments(loop_plan *loop);

/* doubts.cc: comes after every check, and before the open pairs are described.  */
bool data_decide(const dependence_plan &plan, const open_pair &pair);
void plan_inspection_of_doubts(loop_plan *loop);

/* advice.cc: for the memory behind ROOT, at which all iterations meet.  Returns whether a clause was offered.  */
bool offer_copies(loop_plan *loop, tree root, const vec<memory_access> &accesses);

/* updates.cc: gives each update_group to the dependence test, if that can do better, or else takes its touches from it.  */
void divide_updates(loop_plan *loop);
/* Once it has turned out that no inspector can be made, perhaps because of OBSTACLE.  */
bool check_uninspected_updates(loop_plan *loop, location_t obstacle);

/* reductions.cc */
bool check_reductions(loop_plan *loop, const vec<memory_access> &accesses);

/* extents.cc */
bool check_extents(loop_plan *loop);

#endif
