/* A clause about a member becomes one about a new variable, which takes the member's place in the loop:

       re = sum.re;  #pragma spar gpu reduce(+: re)  for (...) re += x;  sum.re = re; */
#ifndef SPAR_SYNTAX_MEMBERS_H
#define SPAR_SYNTAX_MEMBERS_H

#include "syntax/annotation.h"

bool is_same_member(const_tree first, const_tree second);

/* Wraps `*slot`, and returns the loop's new place. */
tree *replace_members(tree *slot, annotation *mark);

#endif
