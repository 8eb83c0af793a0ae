/* Code between two stages is no stage, so what it cannot take along is no error: it runs on the root rank. */
#include "gcc-compat.h"

#include "syntax/shapes.h"
#include "mpi/obstacles.h"
#include "mpi/symbols.h"
#include "mpi/types.h"
#include "mpi/offload/offload.h"

void give_keys(stream_plan *plan, part_scope *scope) {
    name_key key = key_with(file_key(), plan->mark->id);
    for (const stream_variable *variable : plan->variables) {
        key = key_with(key, "variable");
        if (variable->role != ROLE_OUTER || !is_global_var(variable->decl))
            scope->variables.put(variable->decl, key);
    }
}

static bool is_stage_that_travels(const block_facts *facts) {
    stage_options given = facts->stage_call ? options_of_stage(facts->function) : stage_options{};
    return facts->stage_call && !given.serial && !given.local;
}

/* Its memory is there already. */
static bool is_made_nearby(stream_plan *plan, const stream_variable *variable, unsigned segment) {
    bool is_nearby = variable->is_register && variable->role == ROLE_ITEM;
    for (basic_block block : plan->blocks->blocks) {
        const block_facts *facts = facts_of(plan, block);
        if (facts->segment == segment || (facts->segment + 1 == segment && is_stage_that_travels(facts)))
            continue;
        for_each_statement(block, [&](gimple *statement) { is_nearby &= gimple_get_lhs(statement) != variable->decl; });
    }
    return is_nearby;
}

/* A marked loop has become a call with a context whose pointers nothing describes. */
static bool needs_root(gimple *statement) {
    tree callee = is_gimple_call(statement) ? gimple_call_fndecl(statement) : NULL_TREE;
    return gimple_alloca_call_p(statement) || gimple_call_builtin_p(statement, BUILT_IN_STACK_SAVE) ||
           gimple_call_builtin_p(statement, BUILT_IN_STACK_RESTORE) ||
           (callee && DECL_ARTIFICIAL(callee) && !strncmp(name_of(callee), "spar_", strlen("spar_")) &&
            !is_marker(statement));
}

/* A jump would have to undo it, which only the root rank can. */
static bool has_undoable_write(stream_plan *plan, unsigned segment) {
    bool may_leave_later = false;
    for (basic_block block : plan->blocks->blocks)
        for (edge step : successors(block))
            may_leave_later |= facts_of(plan, block)->stages_behind &&
                               (!region_has(plan->blocks, step->dest) || !facts_of(plan, step->dest)->continues);
    for (const use &made : plan->uses) {
        if (made.where->segment != segment || !is_write(made) || is_per_item(plan, root_of(made.base)))
            continue;
        if (may_leave_later || variable_used(made))
            return true;
    }
    return false;
}

/* Whether a pointer that this code makes must be sent back, though its type does not say what it leads to. */
static bool is_stranded(stream_plan *plan, tree variable, unsigned segment) {
    if (!POINTER_TYPE_P(TREE_TYPE(variable)) || kind_of_pointer(TREE_TYPE(variable), false) != SPAR_SLOT_STUCK)
        return false;
    const block_facts *next = plan->stages[segment / 2];
    for (basic_block block : plan->blocks->blocks) {
        unsigned own = facts_of(plan, block)->segment;
        if ((own > segment + 1 || (own > segment && !is_stage_that_travels(next))) &&
            is_live_at(plan->live, variable, block))
            return true;
    }
    return false;
}

static tree find_field(tree *slot, int *, void *field) {
    return *slot == field ? *slot : NULL_TREE;
}

static bool is_in_a_length(tree field) {
    bool is_named = false;
    for_each_field(DECL_CONTEXT(field), [&](tree sibling) {
        tree count = member_length(sibling);
        is_named |= walk_tree(&count, find_field, field, NULL) != NULL_TREE;
    });
    return is_named;
}

/* With another pointer or length, the next stage may reach memory that did not travel for the last. */
static bool may_reshape_item(stream_plan *plan, unsigned segment) {
    for (const use &made : plan->uses) {
        if (made.where->segment != segment || !is_write(made))
            continue;
        if (!made.reference || POINTER_TYPE_P(TREE_TYPE(made.reference)))
            return true;
        for (tree part = made.reference; TREE_CODE(part) == COMPONENT_REF; part = TREE_OPERAND(part, 0))
            if (is_in_a_length(TREE_OPERAND(part, 1)))
                return true;
    }
    return false;
}

bool glue_may_travel(stream_plan *plan, unsigned segment) {
    auto_vec<gimple *> glue, with_stage;
    bool is_handler = false;
    for (basic_block block : plan->blocks->blocks)
        for_each_statement(block, [&](gimple *statement) {
            unsigned own = facts_of(plan, block)->segment;
            if (own == segment)
                glue.safe_push(statement);
            is_handler |= own == segment && is_gimple_call(statement) && gimple_call_fndecl(statement) &&
                          id_equal(DECL_NAME(gimple_call_fndecl(statement)), "__cxa_begin_catch");
            if (own == segment || own == segment + 1)
                with_stage.safe_push(statement);
        });
    auto_vec<mention> names;
    for (gimple *statement : glue) {
        if (needs_root(statement))
            return false;
        collect_mentions(statement, &names);
    }
    if (is_handler || has_undoable_write(plan, segment) || may_reshape_item(plan, segment))
        return false;

    part_scope scope;
    scope.ignores_arguments = true;
    give_keys(plan, &scope);
    fact_list own_facts, all_facts;
    usage own, all;
    scan_statements(glue, &scope, &own_facts);
    scan_statements(with_stage, &scope, &all_facts);
    add_to_usage(&own, own_facts);
    if (uses_in(&own, SPAR_NEEDS_DESCRIPTORS) || uses_in(&own, SPAR_NEEDS_ROOT))
        return false;
    add_to_usage(&all, all_facts);
    spread_usage(&all);
    all.named.truncate(0);
    all.named.safe_splice(own.named); /* the stage's globals are the stage's concern */
    inspection look(&all, NULL_TREE, UNKNOWN_LOCATION);
    for (const mention &named : names) {
        const stream_variable *variable = variable_of(plan, named.variable);
        const name_key *key = scope.variables.get(named.variable);
        tree type = TREE_TYPE(named.variable);
        if (key ? named.kind == MENTION_ASSIGN && is_stranded(plan, named.variable, segment)
                : is_ranks_own(named.variable))
            return false;
        if (!key || variable->role == ROLE_COPY || named.kind == MENTION_ASSIGN)
            continue;
        if (!variable->is_register || !POINTER_TYPE_P(type))
            inspect_type(&look, type, named.variable);
        else if (!is_made_nearby(plan, variable, segment))
            inspect_pointer(&look, type, named.variable, *key, variable->role == ROLE_BUFFER);
    }
    inspect_globals(&look);
    return !look.has_obstacle;
}

bool statements_may_travel(stream_plan *plan, unsigned part) {
    for (basic_block block : plan->parts[part]->blocks) {
        const block_facts *facts = facts_of(plan, block);
        gimple *hindrance = NULL;
        for_each_statement(block, [&](gimple *statement) {
            if (is_in_statement_stage(facts) && needs_root(statement))
                hindrance = statement;
        });
        for (const logged_write &write : plan->logged)
            if (gimple_bb(write.writer) == block && is_in_statement_stage(facts))
                hindrance = write.writer;
        if (!hindrance)
            continue;
        warning_at(gimple_location(hindrance), 0,
                   "%s stays on rank 0, since only that can run this statement; move it into a function",
                   describe_part(plan, part));
        return false;
    }
    return true;
}
