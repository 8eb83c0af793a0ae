/* The value of a formula (spar/abi-formula.h) that does not vary.  loop/pieces.h finds the range of one that does. */
#ifndef SPAR_CORE_FORMULA_H
#define SPAR_CORE_FORMULA_H

#include <stdbool.h>
#include <stddef.h>

#include "spar/abi-formula.h"

/* Evaluates `count` formulas, at least one, in turn, and stores their values.  False if any overflows 64 bits
   or divides by zero. */
bool evaluate_formulas(const struct spar_formula *formulas, size_t count, const int64_t *arguments, int64_t *values);

static inline int64_t sign_extended(int64_t value, int64_t bits) {
    return (int64_t)((uint64_t)value << (64 - bits)) >> (64 - bits);
}

#endif
