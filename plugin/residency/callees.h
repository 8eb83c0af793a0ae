/* What the functions of this file may do to data on the device, with those that they call.  */
#ifndef SPAR_RESIDENCY_CALLEES_H
#define SPAR_RESIDENCY_CALLEES_H

/* Call first.  */
void survey_functions();

bool starts_kernel(const gimple *statement);

/* The callee, if it has a body that can be copied and that no other file can replace; otherwise null.  */
cgraph_node *seen_callee(const gimple *statement);

/* Whether a function can be given guards at all.  */
bool can_guard(cgraph_node *function);

bool may_start_loops(cgraph_node *function);
/* It reaches no marked loop of this file.  */
bool only_others_start_loops(cgraph_node *function);
bool may_touch_memory(cgraph_node *function);

#endif
