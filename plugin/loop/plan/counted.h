/* Recognises `for (i = first; i < bound; i += step)` and its relatives in the front end's trees.  */
#ifndef SPAR_LOOP_PLAN_COUNTED_H
#define SPAR_LOOP_PLAN_COUNTED_H

#include "loop/plan/nest.h"

struct loop_test {
    tree_code code;
    tree side; /* the index, perhaps converted or plus a fixed amount */
    tree bound;
};

/* Fills in all of LEVEL but `first` and `count`.  Returns false after an error.  */
bool read_counted_loop(tree loop, loop_level *level, loop_test *test);

/* How often the loop runs, as a uint64_t over level.first.  */
tree count_iterations(const loop_level &level, const loop_test &test);

/* The value that STATEMENT gives INDEX, or null if it does anything else.  */
tree initial_value(tree statement, tree index);

/* Conversions that keep at least BITS bits change nothing about counting.  */
tree without_conversions(tree expression, unsigned bits);

/* A copy that may be evaluated beside the original.  */
tree separate_copy(tree expression);

bool names_variable(tree expression, tree variable);

#endif
