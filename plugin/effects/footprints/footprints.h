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
    bool is_string;   /* see is_string_access */
    gimple *origin;   /* the statement that makes it, in `holder` */
    tree holder;
    tree stored; /* what that statement assigns, if the access is that store; or null */

    /* For a function in another file, whose summary knows more than its prototype: the argument behind which it is, and
       the offset of a pointer there that it is through, or -1. */
    tree unseen_callee;
    int argument, member;

    /* A TREE_VEC, if this is no access but stands for the whole of that call; if portable, also of one through a pointer. */
    tree arguments;

    /* A TREE_VEC of pairs: a member or else a type, and the value that it gets.  For a call these are the members of
       the structs that it passes by value; for a portable write, all that it sets.  void stands for too many. */
    tree cells;

    tree type;           /* of what is accessed; void if that is not known */
    tree field;          /* the innermost member that holds it; or null */
    location_t location; /* of the load, store or library call itself */
};

struct function_footprints {
    tree function;
    auto_vec<footprint> accesses;      /* to memory that outlives the call; if portable, all writes */
    auto_vec<gimple *> private_stores; /* the origins that, by some way of calling them, write other memory */
    tree result = NULL_TREE;
    bool takes_lock = false;
    bool calls_through_pointer = false; /* and gives that function a pointer */
};

/* Null for a function that is too large, or that is being read. */
const function_footprints *footprints_of(tree function);
const function_footprints *footprints_of_callee(gimple *statement);

/* The same for one that is not to be read as part of its callers. */
const function_footprints *own_footprints_of(tree function);

/* While one of these lives, footprints are read for the note: with no points-to analysis, and with all but small callees
   left as calls. */
struct portable_footprints {
    portable_footprints();
    ~portable_footprints();
    static bool are_in_use();

    const bool is_outermost;
};

/* Call before the current function's marked loops are lowered, which hides their accesses. */
void keep_footprints_of_function();

/* `replace` gets each of the footprint's expressions, and returns what is to take its place. */
template <typename rewriter> footprint with_expressions(footprint made, rewriter replace) {
    made.address = replace(made.address);
    made.size = replace(made.size);
    made.arguments = made.arguments ? copy_node(made.arguments) : NULL_TREE;
    for (int i = 0; made.arguments && i < TREE_VEC_LENGTH(made.arguments); i++)
        TREE_VEC_ELT(made.arguments, i) = replace(TREE_VEC_ELT(made.arguments, i));
    made.cells = made.cells ? copy_node(made.cells) : NULL_TREE;
    for (int i = 1; made.cells && i < TREE_VEC_LENGTH(made.cells); i += 2)
        TREE_VEC_ELT(made.cells, i) = replace(TREE_VEC_ELT(made.cells, i));
    return made;
}

/* cells.cc */
tree cells_of_write(expression_reader *reader, const footprint &write);
tree cells_of_arguments(expression_reader *reader, gcall *call);

/* Whether the statement hands a pointer to a function that it calls through a pointer. */
bool is_opaque_call(gimple *statement);

/* Whether it does, or a callee that is read as part of it. */
bool calls_through_pointer(gimple *statement);

/* Appends one that stands for the whole of a call, if its callee has a body. */
void add_seen_call(expression_reader *reader, gimple *statement, vec<footprint> *result);

/* Appends the same accesses, in the same order, whichever reader it is given. */
void collect_footprints(expression_reader *reader, gimple *statement, vec<footprint> *result);

#endif
