/* What summaries keep of types.  The numbers are the same in every file, for C and C++. */
#ifndef SPAR_EFFECTS_SUMMARIES_TYPES_H
#define SPAR_EFFECTS_SUMMARIES_TYPES_H

/* Void and incomplete types may. */
bool may_contain_pointers(tree type);

bool points_to_const(tree pointer_type);

/* An operation's `type`, for a value of this type: 0 if it is no pointer. */
int type_number(tree type);

uint64_t record_key(tree type);

/* Equal for a function's type and that of any call through a pointer that may reach it. */
uint64_t signature_of(tree function_type);

/* The same for a virtual function and those that override it. */
uint64_t method_signature(tree method);

#endif
