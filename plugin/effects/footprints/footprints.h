/* The addresses that a statement and its callees in this file will touch, as expressions that can be worked out before
   it runs.  The points-to analysis says which objects those may be; this says which bytes they are in one run. */
#ifndef SPAR_EFFECTS_FOOTPRINTS_FOOTPRINTS_H
#define SPAR_EFFECTS_FOOTPRINTS_FOOTPRINTS_H

#include "effects/footprints/expressions.h"

struct footprint {
    tree address, size;
    bool writes;
    bool is_certain;  /* the statement cannot end without making the access */
    bool is_locked;   /* the program has taken a lock of its own */
    bool is_late;     /* it is only made on some paths, or after other work; and not each time round a loop */
    bool is_repeated; /* it is made each time round a loop */
    gimple *origin;   /* the statement that makes it, in `holder` */
    tree holder;
    tree type;           /* of what is accessed; void if that is not known */
    tree field;          /* the innermost member that holds it; or null */
    location_t location; /* of the load, store or library call itself */
};

struct function_footprints {
    tree function;
    auto_vec<footprint> accesses; /* to memory that outlives the call */
    tree result = NULL_TREE;
    bool takes_lock = false;
};

/* Null for a function that is too large, or that is being read. */
const function_footprints *footprints_of(tree function);

/* Appends the same accesses, in the same order, whichever reader it is given. */
void collect_footprints(expression_reader *reader, gimple *statement, vec<footprint> *result);

#endif
