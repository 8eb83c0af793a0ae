/* Marked loops, as the rest of the plugin sees them. */
#ifndef SPAR_LOOP_LOOP_H
#define SPAR_LOOP_LOOP_H

#include "loop/plan/prepare.h"
#include "loop/plan/registry.h"

/* Before SSA form is built, and before streams are lowered. */
void lower_marked_loops();

/* Once every function is in SSA form. */
void finish_marked_loops();

#endif
