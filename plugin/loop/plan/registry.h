/* Questions about the file's marked loops, once the first pass has replaced them. */
#ifndef SPAR_LOOP_PLAN_REGISTRY_H
#define SPAR_LOOP_PLAN_REGISTRY_H

bool any_loop_is_lowered();
bool any_loop_is_distributed();

/* Whether data may stay on a device, or on other ranks, after some loop. */
bool loops_leave_data();

/* Whether a statement calls spar_loop_run, and whether a variable is what such a call takes. */
bool runs_marked_loop(const gimple *statement);
bool is_loop_context(const_tree decl);

/* Whether that loop is distributed, and so stores no pointer anywhere. */
bool is_distributed_context(const_tree decl);

/* Whether the runtime calls a generated function, which runs the user's code, while data is on the device. */
bool is_called_with_data(const cgraph_node *function);

void note_called_with_data(tree function);

#endif
