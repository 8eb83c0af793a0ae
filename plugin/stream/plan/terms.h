/* A floating-point sum or product is *folded*: each item has a share, which the sink adds to the total in item order.

       *total += a;
       *total += b;

   Here (total + a) + b may differ from total + (a + b).  So if all that the loop does to the variable is such updates, an
   item keeps their operands, the *terms*, and the sink applies them one by one. */
#ifndef SPAR_STREAM_PLAN_TERMS_H
#define SPAR_STREAM_PLAN_TERMS_H

#include "stream/plan/plan.h"

/* One operation of an update. */
struct term {
    gassign *operation;
    tree operand;
    bool is_subtracted;
};

/* What some code does to a reduction's variable.  It reaches that by name, or through a parameter. */
struct updates {
    auto_vec<gassign *> stores;
    auto_vec<term> terms; /* those of each store in turn */
    auto_vec<unsigned> term_counts;
    struct passing {
        gcall *call;
        unsigned argument;
    };
    auto_vec<passing> passings; /* of its address */
};

/* `handle` is the variable, or a parameter that points to it.  False if the blocks use it in any other way. */
bool find_updates(const vec<basic_block> &blocks, tree handle, tree_code operation, updates *found);

/* The blocks that items run before the epilogue; and those of a function. */
void list_item_blocks(stream_plan *plan, vec<basic_block> *blocks);
void list_function_blocks(tree function, vec<basic_block> *blocks);

/* Decides whether a variable is folded, and how many terms an item keeps. */
void plan_fold(stream_plan *plan, stream_variable *variable);

#endif
