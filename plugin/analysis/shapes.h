/* How many elements lie behind a pointer: one description for `T a[n]` parameters and for clauses. */
#ifndef SPAR_ANALYSIS_SHAPES_H
#define SPAR_ANALYSIS_SHAPES_H

/* p[first:count][columns].  Each is a GENERIC expression of type long, or null; unshare it before use. */
struct shape {
    tree first;
    tree count;
    tree columns;
};

/* Saves the bounds of a definition's array parameters, which the front end is about to drop. */
void record_parameter_lengths(tree function);

/* The `n` of a `T a[n]` parameter, over the function's parameters and globals as they were on entry.
   Its count is null for any other parameter. */
shape parameter_shape(const_tree parameter);

/* The bytes in `count` elements behind a pointer or array of type `type`, as a GENERIC size_t. */
tree bytes_in_elements(tree type, tree count);

/* After gimplification a variable-length array is only a pointer; this one.  Null for any other variable. */
tree variable_length_pointer(tree variable);

#endif
