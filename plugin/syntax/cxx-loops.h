/* Brings an annotated C++ loop into the form that a C loop has. */
#ifndef SPAR_SYNTAX_CXX_LOOPS_H
#define SPAR_SYNTAX_CXX_LOOPS_H

#include "syntax/annotation.h"

/* The expression that a statement evaluates, without C++'s wrappers. */
tree bare_expression(tree statement);

/* For a marked loop.  One over a pointer or an iterator gets an index.  Returns the loop's new place; null after an error. */
tree *make_counted(tree *slot);

/* For a stream: finds the classes whose objects it may have to copy or make. */
void prepare_classes(tree *slot, annotation *mark);

/* A directory's iterator refills one entry, so each item of a range-based loop over it gets a copy. */
void copy_directory_entry(tree loop);

#endif
