/* What a stream may not do, other than race. */
#include "gcc-compat.h"

#include "spar/limits.h"
#include "stream/check/check.h"

static bool is_written_by(const stream_plan *plan, const object *root, unsigned part) {
    for (const use &made : plan->uses)
        if (is_write(made) && root_of(made.base) == root && made.where->part == part)
            return true;
    return false;
}

static bool is_written_by_workers(const stream_plan *plan, const object *root) {
    for (unsigned part = 0; part < plan->parts.length(); part++)
        if (!plan->parts[part]->is_serial && is_written_by(plan, root, part))
            return true;
    return false;
}

static bool check_thread_local(stream_plan *plan, const use &made) {
    unsigned part = made.where->part;
    if (!is_thread_local(made) || made.is_exempt || part == SOURCE || part == epilogue_of(plan))
        return true;
    tree variable = root_of(made.base)->decl;
    if (!plan->parts[part]->is_serial && is_written_by_workers(plan, root_of(made.base)))
        return true;
    auto_diagnostic_group group;
    if (plan->parts[part]->is_serial)
        error_at(made.location, "the thread-local %qD is used by %s, which may run on any thread", variable,
                 describe_part(plan, part));
    else
        error_at(made.location, "the thread-local %qD is only read by %s, whose workers each have their own", variable,
                 describe_part(plan, part));
    inform(statement_location(plan, made), "use an ordinary variable here, and copy it before and after the loop");
    return false;
}

static bool check_thread_locals(stream_plan *plan) {
    hash_set<object *> refused;
    for (const use &made : plan->uses)
        if (!refused.contains(root_of(made.base)) && !check_thread_local(plan, made))
            refused.add(root_of(made.base));
    return refused.is_empty();
}

static bool check_unwinding(stream_plan *plan) {
    bool is_right = true;
    for (basic_block block : plan->blocks->blocks)
        for_each_statement(block, [&](gimple *statement) {
            if (!(effects_of(plan->analysis, statement).flags & EFFECT_UNWINDS))
                return;
            error_at(gimple_location(statement), "this call may leave the stream by %<longjmp%> or %<pthread_exit%>; "
                                                 "return a status, %<break%>, and jump after the loop");
            is_right = false;
        });
    return is_right;
}

static bool is_copy_of(const use &made, const stream_variable *variable) {
    const object *root = root_of(made.base);
    return root->kind == OBJECT_COPY && root->decl == variable->given->variable;
}

static location_t place_of_copy(const stream_plan *plan, const stream_variable *variable, unsigned part) {
    for (const use &made : plan->uses)
        if (made.where->part == part && is_copy_of(made, variable))
            return statement_location(plan, made);
    return variable->given->location;
}

static bool check_scratch(const stream_plan *plan, const stream_variable *variable) {
    for (unsigned part = 0; part < plan->parts.length(); part++) {
        if (!bitmap_bit_p(variable->parts, part) || !plan->parts[part]->stages.is_empty())
            continue;
        auto_diagnostic_group group;
        error_at(place_of_copy(plan, variable, part),
                 "%qD is a worker%'s %<scratch%>, so only stages can use it, not %s", variable->given->variable,
                 describe_part(plan, part));
        inform(variable->given->location,
               "pass it straight to a stage; for data that stays with the item, use %<private%>");
        return false;
    }
    return true;
}

static bool check_partial_reads(const stream_plan *plan, const stream_variable *variable) {
    auto_bitmap writers;
    for (const use &made : plan->uses)
        if (is_copy_of(made, variable) && is_write(made))
            bitmap_set_bit(writers, made.where->part);
    for (const use &made : plan->uses) {
        unsigned part = made.where->part;
        if (!is_copy_of(made, variable) || part == epilogue_of(plan) || bitmap_bit_p(writers, part))
            continue;
        auto_diagnostic_group group;
        error_at(statement_location(plan, made), "%s reads %qD, of which it sees only one worker%'s share",
                 describe_part(plan, part), variable->given->variable);
        inform(variable->given->location, "read it after the loop, or drop %<reduce%> and update it in the sink");
        return false;
    }
    return true;
}

static bool check_jumps_with_reduce(stream_plan *plan) {
    const clause *reduce = find_clause(plan->mark, CLAUSE_REDUCE);
    for (unsigned part = SOURCE + 1; reduce && part < epilogue_of(plan); part++) {
        if (!plan->parts[part]->jumps)
            continue;
        location_t place = plan->mark->location;
        for (basic_block block : plan->parts[part]->blocks) {
            gimple *last = gsi_stmt(gsi_last_nondebug_bb(block));
            for (edge step : successors(block))
                if (last && gimple_has_location(last) && EDGE_COUNT(block->succs) > 1 &&
                    (!region_has(plan->blocks, step->dest) || !facts_of(plan, step->dest)->continues))
                    place = gimple_location(last);
        }
        auto_diagnostic_group group;
        error_at(place, "%s may jump out of the loop, when later items have already added to %qD",
                 describe_part(plan, part), reduce->variable);
        inform(reduce->location,
               "with %<reduce%> only the source may jump out; drop the clause and update it in the sink");
        return false;
    }
    return true;
}

/* A callee that names a global, or a pointer made before the loop, would miss the copies. */
static bool check_original_unused(stream_plan *plan, const stream_variable *variable) {
    hash_set<object *> originals;
    originals.add(variable_object(variable->decl));
    if (variable->has_elements && !POINTER_TYPE_P(TREE_TYPE(TREE_TYPE(variable->decl))))
        collect_reachable(without_streams(plan->analysis), variable->given->variable, marker_in(plan->begin),
                          &originals);
    for (const use &made : plan->uses) {
        object *whole = made.base;
        while (whole->kind == OBJECT_ELEMENT)
            whole = whole->parent;
        if (!originals.contains(whole) || is_by_name(made))
            continue;
        if (variable->given->kind == CLAUSE_REDUCE && made.where->part == epilogue_of(plan))
            continue;
        auto_diagnostic_group group;
        error_at(made.location, "this reaches the original %qD, not the copy that %qs makes", variable->given->variable,
                 clause_name(variable->given->kind));
        inform(statement_location(plan, made), "name %qD in the loop%'s body, and pass it to the code that uses it",
               variable->given->variable);
        return false;
    }
    return true;
}

static bool check_clause_variable(stream_plan *plan, const stream_variable *variable) {
    if (variable->role == ROLE_OUTER)
        return true;
    if (!check_original_unused(plan, variable))
        return false;
    if (variable->given->kind == CLAUSE_SCRATCH)
        return check_scratch(plan, variable);
    return variable->given->kind != CLAUSE_REDUCE || check_partial_reads(plan, variable);
}

static bool check_frame_size(const stream_plan *plan) {
    HOST_WIDE_INT total = 0;
    for (const stream_variable *variable : plan->variables) {
        if (variable->role == ROLE_OUTER)
            continue;
        total += MIN(int_size_in_bytes(TREE_TYPE(variable->decl)), SPAR_MOST_FRAME_BYTES + 1);
        if (total <= SPAR_MOST_FRAME_BYTES)
            continue;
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
        error_at(plan->mark->location,
                 "%qD lives in a named register, which other threads cannot see; drop its %<asm%>", decl);
        return false;
    }
    if (variable->has_elements && variable->is_assigned) {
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
    is_right &= check_unwinding(plan);
    is_right &= check_jumps_with_reduce(plan);
    is_right &= check_frame_size(plan);
    for (const stream_variable *variable : plan->variables)
        if (variable->given)
            is_right &= check_clause_variable(plan, variable);
    return is_right;
}
