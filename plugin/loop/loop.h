/* Marked loops, as the rest of the plugin sees them. */
#ifndef SPAR_LOOP_LOOP_H
#define SPAR_LOOP_LOOP_H

#include "syntax/annotation.h"

/* In the front end, outermost loop first.  May replace *loop. */
void prepare_marked_loop(tree function, tree *loop, annotation *mark);

/* Before SSA form is built, and before streams are lowered. */
void lower_marked_loops();

bool any_loop_is_lowered();
bool any_loop_is_distributed();

/* Whether data may stay on a device, or on other ranks, after some loop. */
bool loops_leave_data();

/* Once every function is in SSA form. */
void finish_marked_loops();

/* Whether a statement calls spar_loop_run, and whether a variable is what such a call takes. */
bool runs_marked_loop(const gimple *statement);
bool is_loop_context(const_tree decl);

/* Whether that loop is distributed, and so stores no pointer anywhere. */
bool is_distributed_context(const_tree decl);

/* Whether the runtime calls a generated function, which runs the user's code, while data is on the device. */
bool is_called_with_data(const cgraph_node *function);

#endif
