/* Reads the integers, pointers and branch conditions of an SSA function as formulas over its parameters.  Inductions and
   trip counts come from GCC's scalar evolution.  */
#ifndef SPAR_EFFECTS_RANGES_VALUES_H
#define SPAR_EFFECTS_RANGES_VALUES_H

#include "effects/ranges/formulas.h"

/* Works on cfun, whose control flow must stay as it is while the reader lives.  */
class value_reader {
  public:
    value_reader(formula_table &table, hash_map<tree, formula> &parameters);
    ~value_reader();

    formula_table &table;

    /* The mathematical value of an operand or expression.  */
    formula value(tree expression);
    /* Where a memory reference starts.  Of a bit-field, it is the start of the bytes that hold it.  */
    formula address(tree reference);
    /* The value of the parameter that POINTER derives from.  */
    formula origin(tree pointer);
    /* Holds in every iteration that runs BLOCK.  Where data decide, it leaves both ways open.  */
    formula reached(basic_block block);
    /* Whether these formulas about BLOCK are the whole truth: no data decide, and each loop around it runs all its trips.  */
    bool is_exact(basic_block block, std::initializer_list<formula> formulas);
    /* How often LOOP has gone round.  */
    formula trip(class loop *loop);

    /* From now on, what depends on data is not unknown, but a SPAR_ANY within its type.  A loaded pointer is one too.  */
    void bound_data();
    formula any_value(tree type);

  private:
    /* Unless `exact`, only the bits that the type holds are right.  Sums and products need no more, and the runtime is
       spared a wrap-around that the next step would undo.  */
    struct bits {
        formula f;
        bool exact;
    };
    typedef formula (value_reader::*reading)(tree);

    bits read(tree expression);
    bits read_name(tree name);
    bits read_induction(gphi *phi);
    bits read_conversion(tree type, tree operand);
    bits read_arithmetic(tree_code code, tree type, tree a, tree b);
    bits read_operation(tree_code code, tree type, tree a, tree b, tree c);
    formula read_exactly(tree_code code, tree a, tree b, tree c);
    formula read_logic(tree_code code, tree a, tree b);
    formula read_comparison(tree_code code, tree a, tree b);
    formula read_phi(gphi *phi, reading each);
    formula truth(tree expression);
    formula byte_offset(tree offset);
    formula element_offset(tree reference);
    formula bounded_index(tree reference, formula index);
    bool has_only_trips_around(basic_block block, formula f, bitmap seen);

    formula taken(edge way);
    formula case_taken(gswitch *choice, basic_block target);
    formula reached_from(basic_block dominator, basic_block block);
    formula entered(basic_block block);

    hash_map<tree, formula> &parameters;
    hash_map<tree, bits> names;
    hash_map<tree, formula> origins, open_truths;
    hash_map<edge, formula> open_ways;
    hash_map<basic_block, formula> tests, entries;
    hash_map<class loop *, formula> trips;
    hash_set<class loop *> counted_exactly;
    bool bounds_data = false;
};

#endif
