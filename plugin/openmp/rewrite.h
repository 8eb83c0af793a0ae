#ifndef SPAR_OPENMP_REWRITE_H
#define SPAR_OPENMP_REWRITE_H

/* Turns a region that has no obstacle into sequential code, with a pragma's marker before each loop that its team shares. */
void rewrite_region(tree *region, unsigned number);

#endif
