/* What ties code to the root's process: descriptors and addresses in numbers, and state of the C library that does not
   travel.  The files must be locked. */
#ifndef SPAR_RANKS_HANDLES_H
#define SPAR_RANKS_HANDLES_H

#include "ranks/closure.h"

/* The rest of a sentence about `*name`, which is changed if something other than the stage is to blame; or null if the
   code may run anywhere. */
const char *why_bound_to_root(const struct closure *closure, const char **name);

#endif
