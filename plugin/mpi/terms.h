/* Lengths, as the terms of spar/abi-ranks.h. */
#ifndef SPAR_MPI_TERMS_H
#define SPAR_MPI_TERMS_H

#include "spar/abi-ranks.h"

struct term_list {
    auto_vec<tree> words;
    unsigned depth = 0, deepest = 0;
};

void add_term(term_list *terms, spar_term_kind kind, HOST_WIDE_INT operand = 0);

/* Adds the terms for the address of a stream's variable; false if it has none. */
struct variable_finder {
    virtual bool add_address(tree variable, term_list *terms) const = 0;
};

/* False if terms cannot say it.  Globals that the finder, if there is one, does not know are found by themselves. */
bool add_value_terms(tree expression, const variable_finder *finder, term_list *terms);

/* Ends the list, and returns a pointer to it. */
tree finish_terms(term_list *terms);

#endif
