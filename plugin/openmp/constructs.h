/* OpenMP's trees, by name, since each version of GCC has others. */
#ifndef SPAR_OPENMP_CONSTRUCTS_H
#define SPAR_OPENMP_CONSTRUCTS_H

enum construct_kind {
    NO_CONSTRUCT,
    CONSTRUCT_TEAM,  /* parallel, teams, target */
    CONSTRUCT_LOOP,  /* for, distribute, loop, simd */
    CONSTRUCT_ONCE,  /* single, master, masked */
    CONSTRUCT_BLOCK, /* no more than braces */
    CONSTRUCT_ATOMIC,
    CONSTRUCT_OTHER
};

construct_kind kind_of_construct(const_tree node);

/* As in its pragma. */
const char *construct_name(const_tree node);
const char *clause_word(const_tree given);

/* Null for a construct that has none. */
tree clauses_of(tree construct);

/* The variable of a data-sharing clause, or the base of its array section; null if it is neither. */
tree variable_in_clause(tree given);

/* Whether it is a function of libgomp's that knows about teams, or a flush. */
bool needs_team(const_tree function);
bool is_barrier(const_tree node);

/* The object that the node assigns, steps or takes the address of; or null. */
tree object_changed_by(tree node);

/* Whether the tree changes the variable, or takes its address. */
bool may_change(tree node, tree variable);
unsigned count_mentions(tree node, tree variable);

#endif
