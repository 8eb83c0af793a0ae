/* An iteration's accesses to the program's memory, as the dependence test sees them: each has formulas, which hold more
   than the truth where data have a say.  The plan of the test in each run is made of them too.  */
#ifndef SPAR_LOOP_PLAN_TOUCHES_H
#define SPAR_LOOP_PLAN_TOUCHES_H

#include "effects/ranges/ranges.h"

#include <spar/abi.h>

struct loop_plan;

/* Touches of one group go through one argument, and have rows throughout or not at all.  */
inline int group_of_argument(int argument, bool has_rows = false) {
    return 2 * argument + has_rows;
}

inline int argument_of_group(int group) {
    return group / 2;
}

/* A spar_touch.  */
struct touch {
    const memory_access *access; /* null if the load has become an argument; good only while the loop has `found` */
    basic_block block;           /* likewise */
    int argument, flags;
    formula condition, slot, offset, size;
    int value;
    formula stored; /* the value, if it is known */
    int fetched;    /* the argument that the load has become, or -1 */
    bool is_exact;  /* it is made for every counter and trip for which the condition holds */

    int update; /* numbers the update_group that answers for it, from 1 */
    bool is_atomic_in_kernel;

    /* An inspector tells only the loop's own iterations apart.  */
    int update_in(unsigned scope) const {
        return scope == 0 || is_atomic_in_kernel ? update : 0;
    }
    bool has(spar_touch_flags flag) const {
        return flags & flag;
    }
    int group() const {
        return group_of_argument(argument, has(SPAR_TOUCH_IN_ROW));
    }
};

/* Iterations that may run at once: those of the loop, or those that a work-group shares out within one of them.  */
struct parallel_scope {
    basic_block start; /* dominates all that they run */
    unsigned fixed_count;
    vec<formula> levels; /* as in a spar_pair */
};

/* A spar_pair, by the groups of its touches.  */
struct open_pair {
    unsigned scope;
    int first_group, second_group;
    spar_objects objects;
};

struct dependence_plan {
    auto_vec<touch> touches;         /* the fetches come first, in their order; the rest as in the source */
    auto_vec<parallel_scope> scopes; /* the loop's own comes first */
    auto_vec<open_pair> open_pairs;  /* left to each run */
    bool is_complete = true;         /* each access that matters has a touch */

    ~dependence_plan();
    /* Needs the iteration as it was when the touches were found.  */
    bool is_in_scope(const touch &made, unsigned scope) const;
};

/* With no slot, no value, and nothing else yet.  */
touch new_touch(formula_table &table);

/* Fills in the touches and the scopes.  The loop's reader bounds data from then on.  */
void find_touches(loop_plan *loop, dependence_plan *plan);

/* envelope.cc: returns false unless the touches differ only by a bounded number of bytes.  */
bool find_envelope(formula_table &table, const vec<const touch *> &touches, touch *envelope);

/* deep-touches.cc: adds some more, once the updates have taken theirs.  */
void add_deep_touches(loop_plan *loop);

/* Calls VISIT once for F and for each formula in it, but not for those within one for which it returns false.  */
template <typename visitor> void walk_formula(const formula_table &table, formula f, bitmap seen, visitor visit) {
    if (!bitmap_set_bit(seen, f) || !visit(f))
        return;
    const spar_formula content = table[f];
    const HOST_WIDE_INT operands[] = {content.a, content.b, content.c};
    for (int i = 0; i < spar_operand_count(content.operation); i++)
        walk_formula(table, operands[i], seen, visit);
}

#endif
