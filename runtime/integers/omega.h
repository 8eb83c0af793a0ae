/* Whether linear inequalities have a solution in integers.  */
#ifndef SPAR_INTEGERS_OMEGA_H
#define SPAR_INTEGERS_OMEGA_H

#include "core/lists.h"
#include "integers/polyhedron.h"

enum { MOST_UNKNOWNS = 2 * MAX_VARIABLES };

/* constant + the sum of coefficient[v] * unknown v >= 0.  */
struct constraint {
    wide constant;
    wide coefficient[MOST_UNKNOWNS];
};

/* Starts zeroed; its owner frees `rows.items`.  */
struct system {
    int unknown_count;
    LIST_OF(struct constraint) rows;
};

enum solutions { NO_SOLUTION, SOME_SOLUTION, UNDECIDED };

/* Takes from *EFFORT about one for each constraint that it makes, and is undecided if that runs out.  */
enum solutions solve_in_integers(const struct system *system, long *effort);

#endif
