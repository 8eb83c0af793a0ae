#ifndef SPAR_SYNTAX_CLAUSES_H
#define SPAR_SYNTAX_CLAUSES_H

#include "syntax/annotation.h"
#include "syntax/tokens.h"

/* Adds the next clause to `mark`.  False, with nothing read, if no clause of its kind of loop comes next. */
bool parse_clause(token_reader *reader, annotation *mark);

/* Once the whole file has been read: turns each `f::name` into an ordinary clause. */
void find_static_variables(annotation *mark);

void add_clause_names(annotation_kind kind, auto_vec<const char *> *names);

#endif
