/* Writes formulas into the program, as the array that spar/abi-formula.h describes. */
#ifndef SPAR_EMIT_FORMULAS_H
#define SPAR_EMIT_FORMULAS_H

#include "effects/ranges/formulas.h"

class formula_writer {
  public:
    explicit formula_writer(const formula_table &table) : table(table) {}

    /* The index of F in the array, as a constant.  F and its operands are appended if they are not there yet. */
    tree place_of(formula f);

    auto_vec<tree> written; /* a spar_formula each */

  private:
    const formula_table &table;
    hash_map<int_hash<formula, -1, -2>, int> places;
};

#endif
