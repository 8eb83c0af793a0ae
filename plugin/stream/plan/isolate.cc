#include "gcc-compat.h"

#include "effects/region.h"
#include "stream/plan/isolate.h"
#include "syntax/stages.h"
#include "emit/landing-pads.h"

static bool is_temporary(tree operand) {
    return VAR_P(operand) && DECL_ARTIFICIAL(operand) && is_gimple_reg(operand);
}

static bool names_any(gimple *statement, hash_set<tree> *variables) {
    auto_vec<mention> names;
    collect_mentions(statement, &names);
    for (const mention &named : names)
        if (variables->contains(named.variable))
            return true;
    return false;
}

static void add_names(gimple *statement, hash_set<tree> *variables) {
    auto_vec<mention> names;
    collect_mentions(statement, &names);
    for (const mention &named : names)
        if (named.kind == MENTION_READ || named.kind == MENTION_ADDRESS)
            variables->add(named.variable);
}

/* The plain computations of the call's arguments, in order.  `inputs` gets all that they and the call name. */
static void find_feeders(gcall *call, vec<gimple *> *feeders, hash_set<tree> *inputs) {
    add_names(call, inputs);
    gimple_stmt_iterator at = gsi_for_stmt(call);
    for (gsi_prev(&at); !gsi_end_p(at); gsi_prev(&at)) {
        gassign *statement = dyn_cast<gassign *>(gsi_stmt(at));
        if (!statement || !is_temporary(gimple_assign_lhs(statement)) || gimple_has_volatile_ops(statement) ||
            !inputs->contains(gimple_assign_lhs(statement)))
            continue;
        feeders->safe_push(statement);
        add_names(statement, inputs);
    }
    feeders->reverse();
}

/* The statement that puts the call's result where the source says, if it follows at once; else the call. */
static gimple *result_store(gcall *call) {
    gimple *last = call;
    for (gimple_stmt_iterator at = gsi_for_stmt(call); gimple_get_lhs(last) && is_temporary(gimple_get_lhs(last));) {
        gsi_next_nondebug(&at);
        gassign *next = safe_dyn_cast<gassign *>(gsi_stmt(at));
        if (!next || gimple_num_ops(next) != 2 || gimple_assign_rhs1(next) != gimple_get_lhs(last))
            return call;
        last = next;
    }
    return last;
}

static tree variable_behind(tree reference) {
    tree base = reference ? get_base_address(reference) : NULL_TREE;
    return base && TREE_CODE(base) == MEM_REF ? TREE_OPERAND(base, 0) : base;
}

static void add_own_variables(const annotation *mark, gcall *call, hash_set<tree> *own) {
    for (const clause &given : mark->clauses) {
        if (given.kind != CLAUSE_SCRATCH && given.kind != CLAUSE_REDUCE)
            continue;
        tree pointer = variable_length_pointer(given.variable);
        own->add(pointer ? pointer : given.variable);
    }
    if (!options_of_stage(gimple_call_fndecl(call)).serial)
        return;
    for (unsigned i = 0; i < gimple_call_num_args(call); i++) {
        tree argument = gimple_call_arg(call, i);
        if (TREE_CODE(argument) == ADDR_EXPR)
            own->add(variable_behind(TREE_OPERAND(argument, 0)));
        if (DECL_P(argument) && POINTER_TYPE_P(TREE_TYPE(argument)) && !is_temporary(argument))
            own->add(argument);
    }
}

/* Whether the statements that the `moved` ones would pass neither use their results nor change their operands. */
static bool may_move_to_call(const vec<gimple *> &moved, gcall *call) {
    hash_set<tree> results, operands;
    for (gimple_stmt_iterator at = gsi_for_stmt(moved[0]); gsi_stmt(at) != call; gsi_next(&at)) {
        gimple *statement = gsi_stmt(at);
        tree target = variable_behind(gimple_get_lhs(statement));
        if (moved.contains(statement)) {
            results.add(target);
            add_names(statement, &operands);
        } else if (names_any(statement, &results) || (target && operands.contains(target)))
            return false;
    }
    return true;
}

/* Returns the first statement that now belongs to the stage. */
static gimple *pull_feeders(const vec<gimple *> &feeders, hash_set<tree> *own, gcall *call) {
    auto_vec<gimple *> moved;
    for (gimple *feeder : feeders) {
        if (!names_any(feeder, own))
            continue;
        moved.safe_push(feeder);
        own->add(gimple_get_lhs(feeder));
    }
    if (moved.is_empty() || !may_move_to_call(moved, call))
        return call;
    for (gimple *feeder : moved) {
        gimple_stmt_iterator from = gsi_for_stmt(feeder), to = gsi_for_stmt(call);
        gsi_move_before(&from, &to);
    }
    return moved[0];
}

static void assign_result_later(const annotation *mark, gcall *call, basic_block after) {
    tree target = gimple_call_lhs(call);
    if (!target || int_size_in_bytes(TREE_TYPE(target)) < 0 || TREE_ADDRESSABLE(TREE_TYPE(target)))
        return;
    if (VAR_P(target) && (DECL_ARTIFICIAL(target) || mark->locals->contains(target)))
        return;
    tree result = create_tmp_reg(TYPE_MAIN_VARIANT(TREE_TYPE(target)));
    gassign *store = gimple_build_assign(target, result);
    gimple_set_location(store, gimple_location(call));
    gimple_call_set_lhs(call, result);
    gimple_stmt_iterator start = gsi_start_bb(after);
    gsi_insert_before(&start, store, GSI_NEW_STMT);
}

void isolate_stage_call(const annotation *mark, gcall *call) {
    auto_vec<gimple *> feeders;
    hash_set<tree> inputs, own;
    find_feeders(call, &feeders, &inputs);
    add_own_variables(mark, call, &own);
    gimple *store = result_store(call);
    tree target = variable_behind(gimple_get_lhs(store));
    bool keeps_result = target && inputs.contains(target) &&
                        (own.contains(target) || options_of_stage(gimple_call_fndecl(call)).serial);
    if (keeps_result)
        own.add(target);

    gimple_stmt_iterator before = gsi_for_stmt(pull_feeders(feeders, &own, call));
    gsi_prev(&before);
    if (gsi_end_p(before))
        split_block_after_labels(gimple_bb(call));
    else
        split_block(gimple_bb(call), gsi_stmt(before));
    if (gimple_call_noreturn_p(call))
        return;
    basic_block after = lookup_stmt_eh_lp(call) <= 0 ? split_block(gimple_bb(call), keeps_result ? store : call)->dest
                                                     : split_edge(normal_edge(gimple_bb(call)));
    if (!keeps_result)
        assign_result_later(mark, call, after);
}
