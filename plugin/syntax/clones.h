/* GCC compiles a copy of a constructor's or a destructor's body, which it makes after the loops there have been prepared. */
#ifndef SPAR_SYNTAX_CLONES_H
#define SPAR_SYNTAX_CLONES_H

/* The clone's variables, by those of the original. */
struct clone_map {
    hash_map<tree, tree> copies;

    /* Makes a declaration or an expression, which may be null, name the clone's. */
    void apply(tree *node);
};

/* Moves the original's annotations to the clone that has their markers. */
void rebind_annotations(tree clone);

#endif
