/* The memory that iterations may update in common, although no subscript shows it:

       bins[v[i]]++;    sums[i % k] += x;    item[i]->total += x;    if (hit) *last = i;

   spar/abi-updates.h says what the runtime does about it.  */
#ifndef SPAR_LOOP_PLAN_UPDATES_H
#define SPAR_LOOP_PLAN_UPDATES_H

#include "effects/ranges/ranges.h"

struct loop_plan;

enum update_kind {
    UPDATE_COMMUTES,   /* every write folds an integer in with one operation, and nothing else reads */
    UPDATE_LAST_STORE, /* stores to a fixed place, which nothing reads */
    UPDATE_ORDERED
};

/* Accesses that may meet one another.  */
struct update_group {
    update_kind kind = UPDATE_ORDERED;
    tree root;                        /* the parameter that leads to the memory, perhaps through pointers in it */
    auto_vec<memory_access> accesses; /* the first is a write */
    bool stores_one_value = false;    /* and reads only to learn whether it need */
    bool is_sum = false;              /* it only adds to floating-point numbers */
    gimple *hidden_call = NULL;       /* one that could not be inlined, and that makes more such accesses */
    int argument = -1;                /* if its one access is a call into another file: the pointer that it is handed */

    bool holds(const memory_access &access) const;
};

/* A read of what the same iteration may have written, which an inspector does not write.  */
struct renewed_read {
    memory_access load, store;
};

struct update_plan {
    auto_delete_vec<update_group> groups;
    auto_delete_vec<update_group> harmless; /* each iteration stays in its own row, or all store one value */
    auto_vec<tree> roots;                   /* see find_owners */
    auto_vec<memory_access> all;            /* the iteration's accesses, if it has a group */
    auto_vec<renewed_read> renewed;

    /* Copies of the runner, from the first pass.  They become the two of spar_updates, or are thrown away.  */
    tree inspector = NULL_TREE, deferrer = NULL_TREE;

    bool is_for_doubts = false; /* its one group is no update; see check/doubts.cc */
    bool is_logged = false;     /* the second spare has become the logging runner */

    /* The group that has this access, or null.  */
    const update_group *group_of(const memory_access &access) const;
    bool has(update_kind kind) const;
    /* If order matters for some groups, the others are deferred whatever their places are.  */
    bool is_inspected(const update_group *group) const {
        return group->kind == UPDATE_ORDERED || !has(UPDATE_ORDERED);
    }
};

/* updates.cc: fills in loop->updates, from loop->found.  */
void plan_updates(loop_plan *loop);
/* Once the dependence test has taken the groups that it can.  */
void finish_update_plan(loop_plan *loop);

/* sharing.cc */

/* For each access, the parameter that leads to its memory; null if that is the iteration's own, or no concern of ours.  */
void find_owners(loop_plan *loop, const vec<memory_access> &accesses, vec<tree> *roots);

/* For a call of a function that the file does not show: the argument that is this access's pointer, and the parameter that
   leads to it.  Returns -1 if it is any other access.  */
int find_handed_pointer(loop_plan *loop, const memory_access &access, tree *root);

/* Whether two accesses, perhaps of different iterations, may touch the same element of one data structure.  */
bool may_meet(const memory_access &a, tree root_of_a, const memory_access &b, tree root_of_b);

/* commuting.cc works on any function in SSA form.  */

/* Whether two operands, or two references, are worked out in the same way from the same values.  */
bool are_computed_alike(tree a, tree b);

/* `x op= operand` on an integer in memory, where op is associative and commutative.  */
struct commuting_update {
    tree_code operation = ERROR_MARK;
    gassign *load = NULL, *store = NULL;
    gcond *guard = NULL; /* of `if (v > x) x = v` */
};

/* Its operation is ERROR_MARK if STORE is no such update.  What lies between the load and the store is not looked at.  */
commuting_update read_commuting_update(gimple *store);

/* The type to compute it in.  A part of a sum may overflow where the whole does not.  */
tree type_for_update(const commuting_update &update);

/* Takes the load and the guard away, and returns the operand.  The store is left for the caller to replace.  */
tree isolate_operand(const commuting_update &update);

/* `x += term` or `x -= term` on a float or a double in memory.  The term may be a double where x is a float.  */
struct ordered_sum {
    gassign *load = NULL, *store = NULL; /* null if it is no such update */
    tree term = NULL_TREE;
    bool subtracts = false;
};

ordered_sum read_ordered_sum(gimple *store);

#endif
