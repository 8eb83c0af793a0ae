/* The errors for memory whose range a device or a rank needs, and that planning could not find. */
#include "gcc-compat.h"

#include "loop/check/check.h"

static void report_untraced(const loop_plan *loop, const memory_access &access) {
    for (const memory_access &load : loop->found->all) {
        if (!load.root || gimple_get_lhs(load.statement) != access.untraced)
            continue;
        if (load.reference && TREE_CODE(load.reference) == COMPONENT_REF)
            error_at(loop->location_of(access.statement),
                     "cannot tell how much memory lies behind each %qD in %qD, so its %<extent%> is unknown; give the "
                     "member a %<spar_len%>, and subscript the structs with the index of the loop",
                     TREE_OPERAND(load.reference, 1), load.root);
        else
            error_at(loop->location_of(access.statement),
                     "cannot tell how much memory lies behind the pointers in %qD; use one array for all the rows, or "
                     "give their length with %<extent(%D[rows][columns])%>",
                     load.root, load.root);
        return;
    }
    error_at(loop->location_of(access.statement),
             "cannot tell which array this pointer points into, so its %<extent%> is unknown; "
             "subscript the array itself");
}

static void report_unknown(const loop_plan *loop, const memory_access &access) {
    error_at(loop->location_of(access.statement),
             "cannot tell which elements of %qD the marked loop reaches; give its length with %<extent(%D[n])%>, in an "
             "array parameter as in %<T a[n]%>, or with %<spar_len%>",
             access.root, access.root);
}

bool check_extents(const loop_plan *loop) {
    hash_set<tree> reported;
    for (const memory_access *access : loop->found->unbounded) {
        if (reported.add(access->root ? access->root : access->untraced))
            continue;
        if (access->root)
            report_unknown(loop, *access);
        else
            report_untraced(loop, *access);
    }
    return reported.is_empty();
}
