/* The functions that are made for a marked loop before SSA form is built.  */
#ifndef SPAR_LOOP_LOWER_FUNCTIONS_H
#define SPAR_LOOP_LOWER_FUNCTIONS_H

#include "loop/plan/plan.h"
#include "loop/plan/variables.h"

/* runner.cc: spar_loop.run, a loop nest over a box of counters.  */
tree outline_runner(const loop_body &body);

/* iteration.cc: fills in loop->plan.  */
void outline_iteration(const loop_body &body, lowered_loop *loop);

/* member.cc: `void f(context *)`, the whole loop as each item of a work-group runs it, inside another loop's kernel.  */
tree outline_member(const loop_body &body, lowered_loop *loop);

/* copy-functions.cc: spar_copy.start and spar_copy.merge, or null.  */
tree outline_copy_start(const copied_variable &copied);
tree outline_copy_merge(const copied_variable &copied);

#endif
