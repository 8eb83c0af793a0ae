/* Delinearisation: splits an offset into subscripts, each of which has constant coefficients.

       a[(i - 1) * n + j]    is    (4 * i - 4) * n  +  (4 * j) * 1  */
#ifndef SPAR_LOOP_PLAN_SUBSCRIPTS_H
#define SPAR_LOOP_PLAN_SUBSCRIPTS_H

#include "effects/ranges/formulas.h"

struct subscript {
    formula stride;     /* a product of values that do not vary, or 1; equal products are the same formula */
    formula index;      /* a sum of multiples of values that vary, and a constant */
    HOST_WIDE_INT unit; /* divides every value of the index */
};

enum wrapping {
    MAY_WRAP,   /* the subscripts add up to the offset, whatever the values */
    NEVER_WRAPS /* they do for small values: `unsigned` arithmetic is taken to be exact */
};

struct subscripts : auto_vec<subscript, 4> {
    subscripts(formula_table &table, formula offset, wrapping wraps);

    /* The subscript with this stride, or null.  */
    const subscript *find(formula stride) const;
    formula sum(formula_table &table) const;
};

/* Whether a SPAR_WRAP leaves its operand as it is, in a program that does not overflow a signed integer.  */
bool is_idle_wrap(const formula_table &table, formula wrap);

#endif
