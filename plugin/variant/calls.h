/* Writes the code by which a fallback, the current function, passes its call on. */
#ifndef SPAR_VARIANT_CALLS_H
#define SPAR_VARIANT_CALLS_H

#include "variant/plan.h"

/* Returns an empty block that runs first, and leads nowhere yet. */
basic_block new_entrance(basic_block *old_entrance);

/* A block that returns what a function, or the one that a pointer leads to, gives for the same arguments. */
basic_block emit_call_of(tree callee);

/* Starts the function with a switch on the plan's choice.  By default it goes on as before; or calls `own_body`. */
void add_switch(const variant_plan *plan, tree own_body);

#endif
