/* The front end's share of a stream, and what it leaves in the markers. */
#ifndef SPAR_STREAM_PLAN_PREPARE_H
#define SPAR_STREAM_PLAN_PREPARE_H

#include "syntax/annotation.h"

/* A `while` loop becomes a `for` loop, which has a place for what happens between two items. */
tree as_stream_loop(tree loop);

/* In the front end: surrounds the loop with markers, and moves stage calls to the front of their statements. */
void prepare_stream(tree *loop, annotation *mark);

/* `function` was declared, and perhaps called in a stream, before it was known to be a stage. */
void note_late_stage(tree function);

/* Whether a clause is about elements whose number is known only at run time: p[n], or a variable-length array. */
bool copies_elements(const clause &given);

/* Whether workers reach the clause's variable through a pointer, so that it must not become a register. */
bool keeps_in_memory(const clause &given);

/* Operands of the marker before the loop: a clause's value or number of elements, and the bytes in each element. */
tree clause_value(const gimple *begin, unsigned clause);
tree clause_unit(const gimple *begin, unsigned clause);

/* The variables and functions in an expression, which may be null. */
void list_names(tree expression, vec<tree> *names);

#endif
