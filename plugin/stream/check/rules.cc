/* What a stream may not do, other than race. */
#include "gcc-compat.h"

#include "spar/limits.h"
#include "stream/check/check.h"

static bool check_frame_size(const stream_plan *plan) {
    HOST_WIDE_INT total = 0;
    for (const stream_variable *variable : plan->variables) {
        if (variable->role == ROLE_OUTER)
            continue;
        total += MIN(int_size_in_bytes(TREE_TYPE(variable->decl)), SPAR_MOST_FRAME_BYTES + 1);
        if (total <= SPAR_MOST_FRAME_BYTES)
            continue;
        if (reports_fault(plan, variable->decl))
            error_at(DECL_SOURCE_LOCATION(variable->decl),
                     "with %qD, an item%'s variables take more than the limit of %ld MiB; allocate it with %<malloc%>",
                     variable->decl, SPAR_MOST_FRAME_BYTES >> 20);
        return false;
    }
    return true;
}

static bool check_variable(const stream_plan *plan, const stream_variable *variable) {
    tree decl = variable->decl;
    if (VAR_P(decl) && DECL_HARD_REGISTER(decl) &&
        (variable->role != ROLE_ITEM || bitmap_count_bits(variable->parts) > 1)) {
        if (reports_fault(plan, decl))
            error_at(plan->mark->location,
                     "%qD lives in a named register, which other threads cannot see; drop its %<asm%>", decl);
        return false;
    }
    if (variable->has_elements && variable->is_assigned) {
        if (reports_fault(plan, decl))
            error_at(variable->given->location,
                     "%qs gives %qD elements of its own, so the loop must not assign %qD; assign another pointer",
                     clause_name(variable->given->kind), decl, decl);
        return false;
    }
    return true;
}

bool check_variables(stream_plan *plan) {
    bool is_right = true;
    for (const stream_variable *variable : plan->variables)
        is_right &= check_variable(plan, variable);
    return is_right;
}

bool check_rules(stream_plan *plan) {
    bool is_right = check_thread_locals(plan);
    is_right &= check_copy_clauses(plan);
    is_right &= check_frame_size(plan);
    return is_right;
}
