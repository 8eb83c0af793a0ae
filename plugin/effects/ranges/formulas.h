/* Integer expressions that the runtime evaluates (spar_formula), built with sharing and a little folding.  */
#ifndef SPAR_EFFECTS_RANGES_FORMULAS_H
#define SPAR_EFFECTS_RANGES_FORMULAS_H

#include "gcc-compat.h"

#include <spar/abi.h>

/* A place in a formula_table.  Any operation on UNKNOWN_FORMULA gives UNKNOWN_FORMULA.  */
typedef int formula;
const formula UNKNOWN_FORMULA = -1;

class formula_table {
  public:
    const spar_formula &operator[](formula f) const {
        return entries[f].content;
    }
    unsigned length() const {
        return entries.length();
    }

    /* Whether F may differ from one iteration, or one trip of an inner loop, to the next.  */
    bool varies(formula f) const {
        return f == UNKNOWN_FORMULA || entries[f].varies;
    }
    bool depends_on_data(formula f) const {
        return f == UNKNOWN_FORMULA || entries[f].depends_on_data;
    }
    bool is_constant(formula f) const {
        return f != UNKNOWN_FORMULA && (*this)[f].operation == SPAR_CONSTANT;
    }

    formula make(spar_operation operation, HOST_WIDE_INT a, HOST_WIDE_INT b = 0, HOST_WIDE_INT c = 0);
    formula constant(HOST_WIDE_INT number) {
        return make(SPAR_CONSTANT, number);
    }
    /* A new value from 0 to LIMIT, which has nothing to do with any other.  */
    formula any(HOST_WIDE_INT limit) {
        return make(SPAR_ANY, constant(limit), length());
    }

    formula address_of(tree static_variable);
    tree variable_of(formula address) const {
        return variables[(*this)[address].a];
    }
    /* The unsigned integer of BYTES bytes at ADDRESS.  */
    formula load(formula address, HOST_WIDE_INT bytes);

    formula negation(formula a) {
        return make(SPAR_EQUAL, a, constant(0));
    }
    formula both(formula a, formula b) {
        return a == constant(1) ? b : b == constant(1) ? a : select(a, b, constant(0));
    }
    formula either(formula a, formula b) {
        return select(a, constant(1), b);
    }
    formula select(formula a, formula b, formula c) {
        return make(SPAR_SELECT, a, b, c);
    }

  private:
    struct entry {
        spar_formula content;
        bool varies, depends_on_data;
    };
    formula simplified(const spar_formula &content);

    auto_vec<entry> entries;
    auto_vec<tree> variables; /* by the first operand of a SPAR_ADDRESS */
    hash_map<int_hash<hashval_t, 0, 1>, formula> by_hash;
};

#endif
