/* The bounds of a parameter that is declared as an array, such as `int table[n][m]`.  Its type is only a pointer. */
#ifndef SPAR_SYNTAX_BOUNDS_H
#define SPAR_SYNTAX_BOUNDS_H

/* The expression `n`, or null if there is none. */
tree outermost_bound(const_tree parameter);

/* Whether any bound is [*]. */
bool has_unspecified_bound(const_tree parameter);

#endif
