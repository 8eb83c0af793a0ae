/* Turns a kernel's formulas into linear forms over the counters, once the arguments have values.

   A formula is linear only piece by piece: a guard holds or not, an unsigned sum wraps or not.  A walk visits the
   pieces one after another.  In each, `set` holds the iterations that belong to the piece.  */
#ifndef SPAR_LOOP_PIECES_H
#define SPAR_LOOP_PIECES_H

#include "loop/launch.h"
#include "integers/polyhedron.h"

enum { MAX_CHOICES = 128 };

struct walk {
    const struct launch *launch; /* has the counts, and the values of the arguments */
    const struct spar_argument *arguments;
    const struct spar_formula *formulas;
    struct polyhedron set; /* its first variables are the counters of the levels with several iterations */
    struct linear counters[SPAR_LOOP_DIMENSIONS];
    struct piece_value *values; /* by formula */
    unsigned piece;
    bool choices[MAX_CHOICES]; /* the answers that lead to this piece */
    int choices_made, choices_fixed;
};

/* Returns null if memory is short.  The caller frees the walk.  */
struct walk *walk_create(const struct launch *launch, const struct spar_argument *arguments,
                         const struct spar_formula *formulas, int64_t count);

void walk_first_piece(struct walk *walk);
bool walk_next_piece(struct walk *walk);

/* Both may narrow the piece.  */
const struct linear *walk_value(struct walk *walk, int64_t formula);
bool walk_holds(struct walk *walk, int64_t condition);

#endif
