/* The errors for memory whose range a device or a rank needs, and that planning could not find. */
#include "gcc-compat.h"

#include "loop/check/check.h"
#include "syntax/offers.h"

/* An argument is named by its way from a variable, as in `image->rows[...]`; a clause takes members but no subscripts.  */
static void offer_extent(loop_plan *loop, tree root, bool has_rows) {
    const kernel_argument *start = &loop->argument_for(root);
    while (start->base >= 0)
        start = &loop->kernel.arguments[start->base];
    tree owner = start->variable ? decl_function_context(start->variable) : NULL_TREE;
    if (strchr(name_of(root), '[') || (owner && owner != loop->nest->mark->function))
        return inform(loop->kernel.location,
                      "copy the pointer into a variable before the loop, use that, and name it in "
                      "an %<extent%> clause");
    clause wanted = clause_about(CLAUSE_EXTENT, root);
    wanted.elements.count = PLACEHOLDER;
    wanted.elements.columns = has_rows ? PLACEHOLDER : NULL_TREE;
    offer_clause(loop->nest->mark, wanted, NULL);
}

static void report_untraced(loop_plan *loop, const memory_access &access) {
    for (const memory_access &load : loop->found->all) {
        if (!load.root || gimple_get_lhs(load.statement) != access.untraced)
            continue;
        if (load.reference && TREE_CODE(load.reference) == COMPONENT_REF)
            return error_at(
                loop->location_of(access.statement),
                "cannot tell how much memory lies behind each %qD in %qD, so its %<extent%> is unknown; give the "
                "member a %<spar_len%>, and subscript the structs with the index of the loop",
                TREE_OPERAND(load.reference, 1), load.root);
        error_at(loop->location_of(access.statement),
                 "cannot tell how much memory lies behind the pointers in %qD, so their %<extent%> is unknown",
                 load.root);
        return offer_extent(loop, load.root, true);
    }
    error_at(loop->location_of(access.statement),
             "cannot tell which array this pointer points into, so its %<extent%> is unknown; "
             "subscript the array itself");
}

static void report_unknown(loop_plan *loop, const memory_access &access) {
    error_at(loop->location_of(access.statement),
             "cannot tell which elements of %qD the marked loop reaches, so its %<extent%> is unknown", access.root);
    offer_extent(loop, access.root, false);
}

bool check_extents(loop_plan *loop) {
    hash_set<tree> reported;
    for (const memory_access *access : loop->found->unbounded) {
        if (reported.add(access->root ? access->root : access->untraced))
            continue;
        auto_diagnostic_group group;
        if (access->root)
            report_unknown(loop, *access);
        else
            report_untraced(loop, *access);
    }
    return reported.is_empty();
}
