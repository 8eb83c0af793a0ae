/* Turns the expression for a length, such as a spar_len, into a spar_length. */
#ifndef SPAR_MPI_LENGTHS_H
#define SPAR_MPI_LENGTHS_H

#include "effects/ranges/formulas.h"

/* Knows where the variables of a stream lie. */
struct variable_finder {
    /* UNKNOWN_FORMULA if the variable is not one of those. */
    virtual formula address_of(tree variable, formula_table *table) const = 0;
};

/* The address of FIELD in the struct that ARGUMENT points to. */
formula field_address(formula_table *table, spar_length_argument argument, tree field);

/* UNKNOWN_FORMULA if no formula can say it.  FINDER may be null; a global that it does not know is read in place. */
formula length_formula(formula_table *table, tree expression, const variable_finder *finder);

/* A pointer to a static spar_length with this value; a null pointer for UNKNOWN_FORMULA. */
tree define_length(const formula_table &table, formula value);

/* Both steps.  A null EXPRESSION gives a null pointer too. */
tree describe_length(tree expression, const variable_finder *finder = NULL);

#endif
