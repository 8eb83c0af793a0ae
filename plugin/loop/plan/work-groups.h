/* The marked loops inside an iteration, which the items of a work-group share out.  */
#ifndef SPAR_LOOP_PLAN_WORK_GROUPS_H
#define SPAR_LOOP_PLAN_WORK_GROUPS_H

#include "loop/plan/plan.h"

struct inner_loop {
    gcall *levels[SPAR_LOOP_DIMENSIONS]; /* their NOTE_SHAREs, the outermost first */
    unsigned depth;
    unsigned items; /* that have work: the first so many of the group */
};

/* A loop inside one of these runs within an item.  */
void find_inner_loops(vec<inner_loop> *loops);

/* The one that holds BLOCK, or null.  Needs dominators.  */
const inner_loop *inner_loop_around(const vec<inner_loop> &loops, basic_block block);

/* own-elements.cc: if each element of OBJECT belongs to one work-item, gives each item an array of just its own, which
   can live in registers.  Returns whether it did.  */
bool keep_elements_private(tree object, const vec<inner_loop> &loops);

#endif
