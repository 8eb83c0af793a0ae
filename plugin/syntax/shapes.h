/* How many elements lie behind a pointer: one description for `T a[n]` parameters, spar_len and clauses. */
#ifndef SPAR_SYNTAX_SHAPES_H
#define SPAR_SYNTAX_SHAPES_H

/* p[first:count][columns].  Each is a GENERIC expression of type long, or null; unshare it before use. */
struct shape {
    tree first;
    tree count;
    tree columns;
    tree deeper; /* a TREE_LIST of any further lengths */
};

/* spar_len.  A member's count has the FIELD_DECLs of its siblings for operands, and a parameter's has those in `list`. */
void state_length(tree member_or_global, tree count);
void state_parameter_length(tree function, tree list, tree parameter, tree count);

/* The elements behind `reference`, a member or a global, by its spar_len; otherwise null. */
tree stated_length(tree reference);

/* Saves the bounds of a definition's array parameters, which the front end is about to drop. */
void record_parameter_lengths(tree function);

/* The `n` of a `T a[n]` parameter, or its spar_len, over the function's parameters and globals as they were on entry.
   Its count is null for any other parameter. */
shape parameter_shape(const_tree parameter);

/* Keeps what one declaration of a function says of its parameters, the `list`, for the sake of its callers. */
void record_signature(tree function, tree list);

struct declared_parameter {
    tree decl;      /* or null, if the function has no prototype */
    tree list;      /* in which `decl` is, and over which the count is */
    tree count;     /* of the innermost elements whose size is constant; or null */
    bool is_stated; /* by spar_len, rather than as a bound */
};

declared_parameter parameter_of(const_tree function, unsigned index);

/* That count, over the arguments of a call.  Null if there is none. */
tree argument_length(const gcall *call, unsigned index);

/* A member's spar_len, which has its siblings' FIELD_DECLs for operands. */
tree member_length(tree member);

/* The bytes in `count` elements behind a pointer or array of type `type`, as a GENERIC size_t. */
tree bytes_in_elements(tree type, tree count);

/* After gimplification a variable-length array is only a pointer; this one.  Null for any other variable. */
tree variable_length_pointer(tree variable);

#endif
