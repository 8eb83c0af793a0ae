/* The value of a formula (spar/abi-formula.h) that does not vary.  loop/pieces.h finds the range of one that does. */
#ifndef SPAR_CORE_FORMULA_H
#define SPAR_CORE_FORMULA_H

#include <stdbool.h>
#include <stddef.h>

#include "spar/abi-formula.h"

/* Evaluates `count` formulas, at least one, in turn, and stores the last one's value.  False if any overflows 64 bits
   or divides by zero. */
bool evaluate_formulas(const struct spar_formula *formulas, size_t count, const int64_t *arguments, int64_t *result);

#endif
