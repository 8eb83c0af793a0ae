/* Finds bytes that a kernel is certain to overwrite, and that therefore need no upload.  */
#ifndef SPAR_LOOP_FILLS_H
#define SPAR_LOOP_FILLS_H

#include "integers/polyhedron.h"
#include "memory/range.h"

enum { MOST_STEPS = 6, MOST_LATTICES = 64 };

/* A run of bytes, repeated along each step in turn.  */
struct lattice {
    int argument, step_count;
    struct byte_range bytes;
    struct lattice_step {
        size_t stride, count;
    } steps[MOST_STEPS]; /* the shortest stride first */
};

/* What does not fit is left out, which costs only an upload.  */
struct fills {
    int count;
    struct lattice lattices[MOST_LATTICES];
};

/* Of SIZE bytes at ADDRESS for every point of SET's box.  False if no lattice holds them.  */
bool find_lattice(const struct polyhedron *set, const struct linear *address, size_t size, struct lattice *lattice);

/* Notes that SIZE bytes are written at ADDRESS, a valid one, for every point of SET.  */
void fills_add(struct fills *fills, int argument, const struct polyhedron *set, const struct linear *address,
               size_t size);

/* The longest range without a gap.  */
struct byte_range fills_longest(const struct fills *fills, int argument);

#endif
