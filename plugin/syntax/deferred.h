/* In C++ a pragma may stand in a template, so it is only read once its function is complete, and for each instantiation. */
#ifndef SPAR_SYNTAX_DEFERRED_H
#define SPAR_SYNTAX_DEFERRED_H

#include "syntax/tokens.h"

/* Keeps the tokens, and leaves a statement that stands for them. */
void defer_pragma(const token_reader &reader);

bool any_deferred_pragma();

/* Replaces those statements by markers. */
void read_deferred_pragmas(tree function);

void register_deferred_hooks(const char *plugin);

/* The innermost variable of that name in the BIND_EXPRs, or else the parameter; or null. */
tree find_local(const vec<tree> &scopes, tree function, tree name);

#endif
