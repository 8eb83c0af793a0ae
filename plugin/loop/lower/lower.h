/* Turns a checked loop into functions, a descriptor, a kernel and a call of the runtime.  */
#ifndef SPAR_LOOP_LOWER_LOWER_H
#define SPAR_LOOP_LOWER_LOWER_H

#include "loop/plan/plan.h"
#include "loop/plan/body.h"

/* The first and the last are null for a loop that the pool does not run.  The last two are spares.  */
struct outlined_runners {
    tree plain, inspector, deferrer, tunable;
};

/* lower.cc, before SSA form: replaces the loop, and leaves its iteration for the second pass.  Another marked loop may reach this one if IS_CALLED.  */
void lower_body(const loop_body &body, const outlined_runners &runners, bool is_called);

/* lower.cc, in the iteration: completes the descriptor.  False after an error.  */
bool lower_iteration(loop_plan *loop);

/* runner.cc: each is a loop nest over a box of counters.  */
outlined_runners outline_runners(const loop_body &body);
/* One whose square roots set errno even if this file does not look.  */
tree outline_errno_runner(const loop_body &body);

/* iteration.cc: fills in loop->kernel.  */
void outline_iteration(const loop_body &body, loop_plan *loop);

/* levels.cc, in the iteration, which is of no other use afterwards.  The counts are as in spar_mapping.  */
void put_loops_around_iteration(loop_plan *loop);

/* member.cc: `void f(context *)`, the whole loop as each item of a work-group runs it, inside another loop's kernel.  */
tree outline_member(const loop_body &body, loop_plan *loop);

/* copy-functions.cc: spar_copy.start and spar_copy.merge, or null.  */
tree outline_copy_start(const copied_variable &copied);
tree outline_copy_merge(const copied_variable &copied);

/* updates.cc, in the iteration.  The first returns false after an error; the second ends every loop.  */
bool lower_updates(loop_plan *loop);
void discard_spares(loop_plan *loop);

/* atomic-updates.cc */
void make_updates_atomic(loop_plan *loop);

/* host.cc */
void replace_loop(const loop_body &body, tree descriptor);

/* descriptor.cc */
tree describe_errno_use(const loop_body &body);
tree build_loop_descriptor(const loop_body &body, tree runner);
bool is_reachable(const loop_plan *loop);
void attach_forms(const loop_plan *loop, tree forms);
void attach_updates(const loop_plan *loop, tree updates);
void attach_kernel(const loop_plan *loop, const written_kernel &kernel);
void attach_mapping(const loop_plan *loop, tree mapping);
/* A spar_kernel that takes the arguments of others.  */
tree describe_bare_kernel(const written_kernel &kernel);
void attach_open_pairs(loop_plan *loop);
tree describe_argument(const kernel_argument &argument);
tree build_fusion_descriptor(const vec<loop_plan *> &loops, const vec<int> &first_equal, const written_kernel &kernel);

/* open-pairs.cc: a spar_dependences, while the loop has `found`.  */
tree describe_open_pairs(loop_plan *loop);

/* fusion.cc: works on every function that runs loops, once all have their kernels.  */
void fuse_adjacent_loops();

/* footprints.cc: returns a pointer to a struct spar_footprints.  */
tree describe_footprints(const loop_body &body);
/* Whether it comes to what no inspector follows: a recursive or a variadic function of this file, or pointers that it
   has put in a container.  */
bool has_hidden_callees(const loop_body &body);

#endif
