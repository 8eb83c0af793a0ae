/* Objects that stand for files: those behind descriptors, and those that have a name. */
#ifndef SPAR_EFFECTS_POINTS_TO_FILES_H
#define SPAR_EFFECTS_POINTS_TO_FILES_H

#include "effects/points-to/pointers.h"

/* The same as value_of, but a constant descriptor gives its standard stream. */
void files_of(function_analysis *analysis, tree operand, vec<address> *result);

/* Records what the call in hand does with a descriptor, a FILE or a DIR. */
void use_file(function_analysis *analysis, tree argument, const argument_use &use, tree callee);

/* Whether reading and writing this object move one position.  A socket's two directions are independent. */
bool has_one_position(const object *file);

/* Adds the file that `path` names, if that is the same for all items: a constant, or text that the stream leaves alone.
   Items that compute names are trusted to compute different ones. */
void add_named_file(function_analysis *analysis, tree path, vec<address> *result);
void add_named_file(function_analysis *analysis, const vec<address> &names, vec<address> *result);

#endif
