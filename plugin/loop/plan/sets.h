/* A loop's formulas as isl's sets and functions.

   The instances of a statement are the points of a set.  Its dimensions are the loop's counters, and then whatever else
   varies in the statement's formulas: trips, data, and terms that are not affine.  Its parameters are the
   arguments, and the terms that neither vary nor are affine.

   Each function that returns an object of isl gives the caller a reference.  Once the budget is spent, that is null,
   which isl's own functions pass on.  */
#ifndef SPAR_LOOP_PLAN_SETS_H
#define SPAR_LOOP_PLAN_SETS_H

#include "loop/plan/plan.h"

#include <isl/aff.h>
#include <isl/set.h>

/* Owns isl's context, and must outlive all that is made in it.  */
class set_context {
  public:
    explicit set_context(loop_plan *loop);
    ~set_context();

    /* From now on, isl gives up after so many of its operations.  */
    void allow(unsigned long operations);
    bool is_spent() const;

    isl_ctx *const isl;
    loop_plan *const loop;
};

class instance_space {
  public:
    /* For the statement with these formulas.  The methods take only these, and their operands.  */
    instance_space(set_context &context, const vec<formula> &formulas);
    ~instance_space();

    /* By dimension.  */
    const vec<formula> &variables() const {
        return dimensions;
    }
    /* The dimension of a variable, or -1.  */
    int dimension_of(formula variable) const;

    /* The instances for which CONDITION holds.  */
    isl_set *domain(formula condition);
    isl_pw_aff *value(formula f);

    /* False if a term that varies is not affine: its dimension then takes every value.  */
    bool is_exact = true;
    set_context &context;

  private:
    void collect(formula f, bitmap seen);
    isl_set *universe() const;
    isl_pw_aff *constant(isl_val *number) const;
    isl_pw_aff *parameter(const char *kind, int number) const;
    isl_pw_aff *remainder(formula f, unsigned bits);
    isl_pw_aff *translate(formula f);
    isl_set *where(formula condition, bool holds);
    isl_set *translate_condition(formula condition, bool holds);
    isl_set *bounds();

    const formula_table &table;
    auto_vec<formula> dimensions, arguments;
    hash_map<int_hash<formula, -1, -2>, isl_pw_aff *> values;
    hash_map<int_hash<formula, -1, -2>, isl_set *> truths[2];
};

/* Two instances side by side, and SPARE dimensions after them.  */
struct instance_pair {
    instance_space &first, &second;
    unsigned spare;

    isl_space *space() const;
    /* Takes both sets over.  */
    isl_set *domain(isl_set *first_domain, isl_set *second_domain) const;
    isl_pw_aff *of_first(formula f) const;
    isl_pw_aff *of_second(formula f) const;
    isl_pw_aff *difference(formula in_first, formula in_second) const {
        return isl_pw_aff_sub(of_first(in_first), of_second(in_second));
    }
    isl_pw_aff *spare_variable(unsigned index) const;
    isl_pw_aff *constant(HOST_WIDE_INT number) const;
};

#endif
