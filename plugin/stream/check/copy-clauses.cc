/* What the variables of `private`, `scratch` and `reduce` may not be used for. */
#include "gcc-compat.h"

#include "stream/check/check.h"
#include "stream/check/reuse.h"
#include "syntax/offers.h"
#include "stream/check/later-uses.h"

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

static bool names(gimple *statement, tree decl) {
    auto_vec<mention> mentions;
    collect_mentions(statement, &mentions);
    for (const mention &named : mentions)
        if (named.variable == decl)
            return true;
    return false;
}

/* Whether a statement only works out an argument of a stage. */
static bool feeds_stage(const stream_plan *plan, gimple *statement) {
    tree result = is_gimple_assign(statement) ? gimple_assign_lhs(statement) : NULL_TREE;
    if (!result || !VAR_P(result) || !DECL_ARTIFICIAL(result))
        return false;
    gimple_stmt_iterator at = gsi_for_stmt(statement);
    for (gsi_next(&at); !gsi_end_p(at); gsi_next(&at))
        if (names(gsi_stmt(at), result))
            return feeds_stage(plan, gsi_stmt(at));
    for (const block_facts *stage : plan->stages)
        if (names(stage->stage_call, result))
            return true;
    return false;
}

/* With the clause written, such statements move into the stage's block.  A trial moves nothing. */
static bool would_move_to_stage(const stream_plan *plan, gimple *statement) {
    return plan->trial_faults && feeds_stage(plan, statement);
}

static bool is_used_by(const stream_plan *plan, const stream_variable *variable, unsigned part) {
    if (!bitmap_bit_p(variable->parts, part))
        return false;
    bool is_used = !plan->trial_faults;
    for (basic_block block : plan->parts[part]->blocks)
        for_each_statement(block, [&](gimple *statement) {
            is_used |=
                !is_marker(statement) && names(statement, variable->decl) && !would_move_to_stage(plan, statement);
        });
    for (const use &made : plan->uses)
        is_used |= made.where->part == part && is_copy_of(made, variable) && !would_move_to_stage(plan, made.statement);
    return is_used;
}

static bool check_scratch(const stream_plan *plan, const stream_variable *variable) {
    for (unsigned part = 0; part < plan->parts.length(); part++) {
        if (!plan->parts[part]->stages.is_empty() || !is_used_by(plan, variable, part))
            continue;
        if (!reports_fault(plan, variable->given->variable))
            return false;
        auto_diagnostic_group group;
        error_at(place_of_copy(plan, variable, part),
                 "%qD is a worker%'s %<scratch%>, so only stages can use it, not %s", variable->given->variable,
                 describe_part(plan, part));
        inform(variable->given->location, "pass it straight to a stage; or, if it holds what each item needs later, "
                                          "write %<private%> for %<scratch%>");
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
        if (!is_copy_of(made, variable) || part == epilogue_of(plan) || bitmap_bit_p(writers, part) ||
            would_move_to_stage(plan, made.statement))
            continue;
        if (!reports_fault(plan, variable->given->variable))
            return false;
        auto_diagnostic_group group;
        error_at(statement_location(plan, made), "%s reads %qD, of which it sees only one worker%'s share",
                 describe_part(plan, part), variable->given->variable);
        inform(variable->given->location, "read it after the loop, or drop %<reduce%> and update it in the sink");
        return false;
    }
    return true;
}

static bool outlives_call(tree variable) {
    return is_global_var(variable) || POINTER_TYPE_P(TREE_TYPE(variable));
}

/* Whether code that runs after the part has thrown may look at the variable. */
static bool may_handler_read(stream_plan *plan, unsigned part, const clause &reduce) {
    if (plan->shape->handlers.outside != HANDLER_IN_FILE && !plan->parts[part]->leaves)
        return false;
    if (outlives_call(reduce.variable))
        return plan->shape->handlers.outside != NO_HANDLER;
    return is_named_after_throw(plan, part, reduce.variable);
}

/* Whether later items may have added to a reduction that the function's callers can see, when the part throws. */
static bool reduces_ahead_of(stream_plan *plan, unsigned thrower) {
    for (const clause &given : plan->mark->clauses) {
        const stream_variable *variable = given.variable ? variable_of(plan, given.variable) : NULL;
        if (given.kind != CLAUSE_REDUCE || !variable || variable->is_folded || !outlives_call(given.variable))
            continue;
        for (unsigned part = SOURCE; part < thrower + !plan->parts[thrower]->is_serial; part++)
            if (bitmap_bit_p(variable->parts, part))
                return true;
    }
    return false;
}

static bool check_jumps_with_reduce(stream_plan *plan) {
    const clause *reduce = NULL;
    for (const clause &given : plan->mark->clauses) {
        const stream_variable *variable = given.variable ? variable_of(plan, given.variable) : NULL;
        if (!reduce && given.kind == CLAUSE_REDUCE && !(variable && variable->is_folded))
            reduce = &given;
    }
    for (unsigned part = SOURCE + 1; reduce && part < epilogue_of(plan); part++) {
        bool is_lost = plan->parts[part]->only_throws && !may_handler_read(plan, part, *reduce);
        plan->failure_shows_items |= plan->parts[part]->throws && reduces_ahead_of(plan, part);
        if (!plan->parts[part]->jumps || is_lost)
            continue;
        location_t place = plan->mark->location;
        for (basic_block block : plan->parts[part]->blocks) {
            gimple *last = gsi_stmt(gsi_last_nondebug_bb(block));
            for (edge step : successors(block))
                if (last && gimple_has_location(last) && EDGE_COUNT(block->succs) > 1 &&
                    (!region_has(plan->blocks, step->dest) || !facts_of(plan, step->dest)->continues))
                    place = gimple_location(last);
        }
        if (!reports_fault(plan, reduce->variable))
            return false;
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
    if (variable->has_elements)
        collect_targets(without_streams(plan->analysis), variable->decl, marker_in(plan->begin), &originals);
    for (const use &made : plan->uses) {
        if (!originals.contains(whole_of(made.base)) || is_by_name(made))
            continue;
        if (variable->given->kind == CLAUSE_REDUCE && made.where->part == epilogue_of(plan))
            continue;
        if (!reports_fault(plan, variable->given->variable))
            return false;
        auto_diagnostic_group group;
        error_at(made.location, "this reaches the original %qD, not the copy that %qs makes", variable->given->variable,
                 clause_name(variable->given->kind));
        inform(statement_location(plan, made), "name %qD in the loop%'s body, and pass it to the code that uses it",
               variable->given->variable);
        return false;
    }
    return true;
}

/* The place of a read for which only the code before the loop gives a value, or UNKNOWN_LOCATION. */
static location_t find_read_of_first_value(stream_plan *plan, const stream_variable *variable) {
    if (variable->is_register)
        return !variable->is_assigned && !bitmap_empty_p(variable->parts) ? variable->given->location
                                                                          : UNKNOWN_LOCATION;
    hash_set<object *> memory;
    memory.add(variable_object(variable->decl));
    memory.add(copy_object(plan->mark, variable->decl, false));
    reuse uses(plan, &memory);
    const access_path *read = uses.find_read_of_first_value();
    return read ? read->made.location : UNKNOWN_LOCATION;
}

/* `scratch(engine)`, where the stage is given the pointer and cannot set it, would give every call a null pointer. */
static bool check_value_is_given(stream_plan *plan, const stream_variable *variable) {
    const clause &given = *variable->given;
    if (variable->has_elements || given.init || given.initial)
        return true;
    location_t read = find_read_of_first_value(plan, variable);
    if (read == UNKNOWN_LOCATION)
        return true;
    if (reports_fault(plan, given.variable))
        report_copies_without_value(given, read == given.location ? UNKNOWN_LOCATION : read);
    return false;
}

static bool check_clause_variable(stream_plan *plan, const stream_variable *variable) {
    if (variable->role == ROLE_OUTER)
        return true;
    if (!check_original_unused(plan, variable) || !check_value_is_given(plan, variable))
        return false;
    if (variable->given->kind == CLAUSE_SCRATCH)
        return check_scratch(plan, variable);
    return variable->given->kind != CLAUSE_REDUCE || check_partial_reads(plan, variable);
}

bool check_copy_clauses(stream_plan *plan) {
    bool is_right = check_jumps_with_reduce(plan);
    for (const stream_variable *variable : plan->variables)
        if (variable->given)
            is_right &= check_clause_variable(plan, variable);
    return is_right;
}
