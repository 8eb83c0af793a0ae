/* The expression in `scratch(x = expression)`: a call, a name with its members, its address, a constant or a string, where
   integers may be combined as in any clause. */
#ifndef SPAR_SYNTAX_VALUES_H
#define SPAR_SYNTAX_VALUES_H

#include "syntax/tokens.h"

/* Converted to the type of `target`; error_mark_node after an error. */
tree parse_value_for(token_reader *reader, tree target);

bool can_pass_as(tree given, tree wanted);

#endif
