/* In `first(&a[i]); second(&b[i]);` the second address is computed between the stages, from a pointer whose extent is
   unknown.  Computed before the first, it is a pointer to one element. */
#include "gcc-compat.h"

#include "mpi/offload/offload.h"

namespace {

struct hoister {
    stream_plan *plan;
    hash_map<tree, vec<gimple *>> assignments;
};

} // namespace

static bool is_own_register(const stream_plan *plan, tree variable) {
    return VAR_P(variable) && is_gimple_reg(variable) &&
           (DECL_ARTIFICIAL(variable) || plan->mark->locals->contains(variable));
}

/* The outer variable that an assignment only loads from, or null. */
static tree variable_loaded(const stream_plan *plan, const gassign *assignment) {
    tree base = gimple_assign_rhs1(assignment);
    while (TREE_CODE(base) == COMPONENT_REF)
        base = TREE_OPERAND(base, 0);
    bool is_outer = DECL_P(base) && !DECL_ARTIFICIAL(base) && !plan->mark->locals->contains(base);
    return is_outer && !clause_naming(plan->mark, base) && !(VAR_P(base) && DECL_THREAD_LOCAL_P(base)) ? base
                                                                                                       : NULL_TREE;
}

/* A replicated stage that wrote the variable would be a race. */
static bool may_change(gimple *statement, tree variable) {
    auto_vec<mention> names;
    collect_mentions(statement, &names);
    for (const mention &named : names)
        if (named.variable == variable && named.kind != MENTION_READ)
            return true;
    if (is_gimple_call(statement) && is_stage(gimple_call_fndecl(statement)))
        return options_of_stage(gimple_call_fndecl(statement)).serial;
    if (gimple_store_p(statement))
        return !DECL_P(get_base_address(gimple_get_lhs(statement)));
    return is_gimple_call(statement) || is_a<gasm *>(statement);
}

static bool load_may_move(stream_plan *plan, const gassign *load, basic_block target) {
    tree variable = variable_loaded(plan, load);
    bool is_safe = variable;
    for (basic_block block : plan->blocks->blocks)
        if (is_safe && leads_to(plan, target, block) &&
            (block == gimple_bb(load) || leads_to(plan, block, gimple_bb(load))))
            for_each_statement(block, [&](gimple *statement) { is_safe &= !may_change(statement, variable); });
    return is_safe;
}

static bool may_move(hoister *state, gassign *assignment, basic_block target) {
    if (gimple_assign_load_p(assignment) && !is_gimple_reg(gimple_assign_rhs1(assignment)))
        return load_may_move(state->plan, assignment, target);
    auto_vec<mention> names;
    collect_mentions(assignment, &names);
    for (const mention &named : names) {
        vec<gimple *> *known = named.kind == MENTION_READ ? state->assignments.get(named.variable) : NULL;
        for (unsigned i = 0; known && i < known->length(); i++)
            if (leads_to(state->plan, target, gimple_bb((*known)[i])))
                return false;
    }
    return true;
}

/* The last block before as many stages as the assignment can pass. */
static basic_block choose_target(hoister *state, gassign *assignment) {
    basic_block target = NULL;
    unsigned behind = facts_of(state->plan, gimple_bb(assignment))->stages_behind;
    for (basic_block block = gimple_bb(assignment); behind;) {
        block = get_immediate_dominator(CDI_DOMINATORS, block);
        const block_facts *facts = facts_of(state->plan, block);
        if (!facts || !facts->in_body || marker_in(block))
            break;
        if (facts->stage_call || facts->stages_behind == behind || has_abnormal_or_eh_outgoing_edge_p(block))
            continue;
        if (!may_move(state, assignment, block))
            break;
        target = block;
        behind = facts->stages_behind;
    }
    return target;
}

static void hoist(hoister *state, tree variable, hash_set<tree> *tried) {
    vec<gimple *> *known = is_own_register(state->plan, variable) ? state->assignments.get(variable) : NULL;
    gassign *assignment = known && known->length() == 1 ? dyn_cast<gassign *>((*known)[0]) : NULL;
    if (!assignment || tried->add(variable) || gimple_could_trap_p(assignment) || gimple_has_volatile_ops(assignment) ||
        facts_of(state->plan, gimple_bb(assignment))->stage_call)
        return;
    auto_vec<mention> names;
    collect_mentions(assignment, &names);
    for (const mention &named : names)
        hoist(state, named.variable, tried);
    basic_block target = choose_target(state, assignment);
    if (!target)
        return;
    gimple_stmt_iterator from = gsi_for_stmt(assignment);
    gsi_move_to_bb_end(&from, target);
}

void hoist_arguments(stream_plan *plan) {
    hoister state;
    state.plan = plan;
    for (basic_block block : plan->blocks->blocks)
        for_each_statement(block, [&](gimple *statement) {
            auto_vec<mention> names;
            collect_mentions(statement, &names);
            for (const mention &named : names)
                if (named.kind == MENTION_ASSIGN || named.kind == MENTION_UPDATE)
                    state.assignments.get_or_insert(named.variable).safe_push(statement);
        });
    free_dominance_info(CDI_DOMINATORS);
    calculate_dominance_info(CDI_DOMINATORS);
    hash_set<tree> tried;
    for (const block_facts *stage : plan->stages) {
        stage_options given = options_of_stage(stage->function);
        for (unsigned i = 0; i < gimple_call_num_args(stage->stage_call) && !given.serial && !given.local; i++)
            hoist(&state, gimple_call_arg(stage->stage_call, i), &tried);
    }
    free_dominance_info(CDI_DOMINATORS);
    for (auto entry : state.assignments)
        entry.second.release();
}
