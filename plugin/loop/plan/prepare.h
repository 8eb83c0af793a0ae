/* The front end's share of a marked loop. */
#ifndef SPAR_LOOP_PLAN_PREPARE_H
#define SPAR_LOOP_PLAN_PREPARE_H

#include "syntax/annotation.h"

/* In the front end, outermost loop first.  May replace *loop. */
void prepare_marked_loop(tree function, tree *loop, annotation *mark);

/* Moves what that has noted to the clone of a constructor.  */
void rebind_marked_loop(const annotation *mark, struct clone_map *map);

#endif
