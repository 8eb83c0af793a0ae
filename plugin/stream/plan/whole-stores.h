#ifndef SPAR_STREAM_PLAN_WHOLE_STORES_H
#define SPAR_STREAM_PLAN_WHOLE_STORES_H

#include "syntax/annotation.h"

/* Where `block` assigns every member of a variable from outside the loop, clears the variable first, so that this counts
   as an assignment to the whole.  GCC spells `x = (struct point){1, 2}` member by member. */
void mark_whole_stores(const annotation *mark, basic_block block);

#endif
