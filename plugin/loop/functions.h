/* The two functions that a marked loop's body is copied into.  */
#ifndef SPAR_LOOP_FUNCTIONS_H
#define SPAR_LOOP_FUNCTIONS_H

#include "loop/lowered.h"
#include "loop/variables.h"

/* spar_loop.run: a loop nest over a box of counters, for the pool.  */
tree outline_runner(const loop_body &body);

/* One iteration, for the checks and the kernel writer.  Fills in loop->plan.  */
void outline_iteration(const loop_body &body, lowered_loop *loop);

#endif
