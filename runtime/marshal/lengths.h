/* How much lies behind a pointer. */
#ifndef SPAR_MARSHAL_LENGTHS_H
#define SPAR_MARSHAL_LENGTHS_H

#include <stdbool.h>

#include "spar/abi-ranks.h"

/* The arguments of a length's formulas. */
struct scope {
    char *holder, *frame, *context;
};

/* False if the arithmetic overflows or divides by zero. */
bool evaluate_length(const struct spar_length *length, const struct scope *scope, int64_t *result);

/* A slot's count.  Ends the program if that is absurd, unless it may overstate. */
size_t slot_count(const struct spar_slot *slot, const struct scope *scope);

/* Whether the type ends in a flexible array. */
bool is_flexible(const struct spar_type *type);

/* Of one element, with the flexible array that it may end in. */
size_t element_bytes(const struct spar_type *type, char *start, const struct scope *scope);

#endif
