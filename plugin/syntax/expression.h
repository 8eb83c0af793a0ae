/* Clause expressions: names, integers, + - * / %, parentheses, . and ->.
   Each function returns error_mark_node after an error, and for names when only the syntax is checked. */
#ifndef SPAR_SYNTAX_EXPRESSION_H
#define SPAR_SYNTAX_EXPRESSION_H

#include "syntax/tokens.h"

/* A GENERIC expression of type long. */
tree parse_integer_expression(token_reader *reader);

/* The declaration that the next name means. */
tree parse_name(token_reader *reader);

/* `object`, followed by any . and -> that come next. */
tree parse_members(token_reader *reader, tree object);

#endif
