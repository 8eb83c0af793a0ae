/* Sets of integer points given by linear inequalities, and the range of a linear form over such a set.  */
#ifndef SPAR_INTEGERS_POLYHEDRON_H
#define SPAR_INTEGERS_POLYHEDRON_H

#include <stdbool.h>

enum { MAX_VARIABLES = 16, MAX_INEQUALITIES = 128 };

/* Holds any 64-bit value of either sign, and sums and small multiples of them.  */
__extension__ typedef __int128 wide;

struct interval {
    wide low, high; /* both included */
};

/* Coefficients from `width` on are zero, and are not stored.  */
struct linear {
    int width;
    wide constant;
    wide coefficient[MAX_VARIABLES + 1];
};

/* Once `empty` or `too_hard` is set, it stays set and every result is meaningless.  */
struct polyhedron {
    bool empty, too_hard;
    int variable_count, inequality_count;
    struct interval box[MAX_VARIABLES];
    struct linear inequalities[MAX_INEQUALITIES]; /* each is >= 0, and has several variables */
};

void linear_set(struct linear *form, wide constant);
bool linear_is_constant(const struct linear *form);
wide floor_divide(wide dividend, wide positive_divisor);

void polyhedron_clear(struct polyhedron *set);

/* Adds a variable within RANGE, and makes FORM that variable.  */
void polyhedron_add_variable(struct polyhedron *set, struct interval range, struct linear *form);

/* SUM += FACTOR * TERM.  An overflow makes SET too hard.  */
void polyhedron_accumulate(struct polyhedron *set, struct linear *sum, wide factor, const struct linear *term);

/* Keeps the points where SIGN * FORM + CONSTANT >= 0.  */
void polyhedron_require(struct polyhedron *set, int sign, const struct linear *form, wide constant);

/* Both hold every value of FORM.  The first is quick and looks at the box alone; the second may find SET empty.  */
struct interval polyhedron_estimate(struct polyhedron *set, const struct linear *form);
struct interval polyhedron_range(struct polyhedron *set, const struct linear *form);

#endif
