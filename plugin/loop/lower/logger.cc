/* Makes a spare into the runner that logs the terms of its sums.  See spar/abi-updates.h.  */
#include "gcc-compat.h"

#include "emit/abi.h"
#include "emit/code.h"
#include "emit/ssa.h"
#include "loop/lower/spares.h"

/* In GCC's estimate of time.  A term costs about half of this to log and to add.  */
static const int LEAST_WORK_PER_TERM = 24, TRIPS_OF_INNER_LOOP = 8;

static double frequency_of(const gimple *statement) {
    return __builtin_powi(TRIPS_OF_INNER_LOOP, bb_loop_depth(gimple_bb(statement)));
}

static bool is_worth_logging(const update_plan &plan) {
    double work = 0, terms = 0;
    for (const update_group *group : plan.groups)
        for (const memory_access &access : group->accesses)
            terms += access.writes ? frequency_of(access.statement) : 0;
    for (gimple *statement : statements_of(cfun))
        work += frequency_of(statement) * estimate_num_insns(statement, &eni_time_weights);
    return work >= LEAST_WORK_PER_TERM * terms;
}

/* The plain runner would round that product and the sum as one.  */
static bool may_be_fused(const ordered_sum &sum) {
    gimple *source = TREE_CODE(sum.term) == SSA_NAME ? SSA_NAME_DEF_STMT(sum.term) : NULL;
    return flag_fp_contract_mode == FP_CONTRACT_FAST &&
           direct_internal_fn_supported_p(IFN_FMA, double_type_node, OPTIMIZE_FOR_SPEED) && source &&
           is_gimple_assign(source) && gimple_assign_rhs_code(source) == MULT_EXPR;
}

static void log_term(tree log, const ordered_sum &sum) {
    gassign *store = sum.store;
    tree target = gimple_assign_lhs(store), old = gimple_assign_lhs(sum.load);
    auto next = [&] { return object_at(log, size_type_node, offsetof(spar_sum_log, next)); };
    auto is_float = [](tree value) { return TYPE_MAIN_VARIANT(TREE_TYPE(value)) == float_type_node; };
    int flags = (sum.subtracts ? SPAR_TERM_SUBTRACTS : 0) | (is_float(target) ? SPAR_SUM_IS_FLOAT : 0) |
                (is_float(sum.term) ? SPAR_TERM_IS_FLOAT : 0);
    tree address = fold_convert(size_type_node, address_before(store, target));
    tree place = value_before(store, build2(PLUS_EXPR, size_type_node,
                                            build2(PLUS_EXPR, size_type_node, address, unshare_expr(address)),
                                            build_int_cst(size_type_node, flags)));
    tree value = value_before(store, fold_convert(double_type_node, sum.term));
    tree room = value_before(store, next());
    tree term = value_before(store, fold_convert(ptr_type_node, room));
    insert_before(store, gimple_build_assign(object_at(term, size_type_node, offsetof(spar_term, place)), place));
    insert_before(store, gimple_build_assign(object_at(term, double_type_node, offsetof(spar_term, value)), value));
    room =
        value_before(store, build2(PLUS_EXPR, size_type_node, room, build_int_cst(size_type_node, sizeof(spar_term))));
    insert_before(store, gimple_build_assign(next(), room));
    basic_block full = insert_if(store, EQ_EXPR, room,
                                 value_before(store, object_at(log, size_type_node, offsetof(spar_sum_log, end))));
    append_statement(full, gimple_build_call(runtime_function(RUNTIME_FLUSH_SUMS), 1, log), store);
    remove_statement(store);
    gimple_stmt_iterator at = gsi_for_stmt(sum.load);
    gsi_replace(&at, gimple_build_assign(old, build_zero_cst(TREE_TYPE(old))), false);
}

bool build_logger(loop_plan *loop) {
    for (const update_group *group : loop->updates.groups)
        if (!group->is_sum)
            return false;
    if (!is_worth_logging(loop->updates))
        return false;
    open_spare spare(loop->updates.deferrer, true);
    auto_vec<update_store> stores;
    if (!spare.is_flat || !find_update_stores(loop, /*with_ordered=*/true, &stores))
        return false;
    auto_vec<ordered_sum> sums;
    for (const update_store &store : stores)
        if (!sums.safe_push(read_ordered_sum(store.statement))->load || may_be_fused(sums.last()))
            return false;
    spare.wrap_record();
    for (const ordered_sum &sum : sums)
        log_term(spare.record(), sum);
    repair_ssa();
    cleanup_tree_cfg();
    return true;
}
