/* An integer total that a loop adds to in its branches or inner loops would keep all of those in order.  So each trip
   starts its own from nothing, and adds that at its end.  Lanes' integers wrap, so the total is the same.  */
#include "gcc-compat.h"

#include "schedule/nest/nest.h"

namespace {

/* The names that a total passes through in one trip.  */
struct total {
    class loop *loop;
    gphi *carried;
    tree_code operation = ERROR_MARK;
    hash_set<tree> names;
    auto_vec<gimple *> steps;

    bool follow(tree name);
    bool has_one_source(gimple *step);
    bool note_operation(gassign *step);
};

bool total::note_operation(gassign *step) {
    tree_code code = gimple_assign_rhs_code(step);
    tree type = TREE_TYPE(gimple_assign_lhs(step)), own = TREE_TYPE(gimple_phi_result(carried));
    if (TREE_CODE(gimple_assign_lhs(step)) != SSA_NAME || TREE_CODE(type) != INTEGER_TYPE ||
        TYPE_PRECISION(type) != TYPE_PRECISION(own))
        return false;
    if (CONVERT_EXPR_CODE_P(code) || code == SSA_NAME)
        return true;
    code = code == MINUS_EXPR ? PLUS_EXPR : code;
    if (operation == ERROR_MARK)
        operation = code;
    return code == operation && (code == PLUS_EXPR || code == BIT_IOR_EXPR || code == BIT_XOR_EXPR);
}

bool total::follow(tree name) {
    if (names.add(name))
        return true;
    imm_use_iterator iterator;
    use_operand_p use;
    FOR_EACH_IMM_USE_FAST (use, iterator, name) {
        gimple *user = USE_STMT(use);
        bool is_inside = flow_bb_inside_loop_p(loop, gimple_bb(user));
        if (is_gimple_debug(user) || user == carried || (!is_inside && name == gimple_phi_result(carried)))
            continue;
        if (!is_inside || !(is_a<gphi *>(user) || (is_gimple_assign(user) && note_operation(as_a<gassign *>(user)))))
            return false;
        steps.safe_push(user);
        if (!follow(is_a<gphi *>(user) ? gimple_phi_result(user) : gimple_assign_lhs(user)))
            return false;
    }
    return true;
}

bool total::has_one_source(gimple *step) {
    if (is_gimple_assign(step)) {
        bool is_first = names.contains(gimple_assign_rhs1(step));
        bool is_second = gimple_assign_rhs2(step) && names.contains(gimple_assign_rhs2(step));
        return is_first ? !is_second : is_second && gimple_assign_rhs_code(step) != MINUS_EXPR;
    }
    for (unsigned i = 0; i < gimple_phi_num_args(step); i++)
        if (!names.contains(gimple_phi_arg_def(step, i)))
            return false;
    return true;
}

void add_at_end_of_trip(class loop *loop, gphi *carried) {
    tree first = gimple_phi_result(carried), last = PHI_ARG_DEF_FROM_EDGE(carried, loop_latch_edge(loop));
    total found;
    found.loop = loop;
    found.carried = carried;
    if (TREE_CODE(TREE_TYPE(first)) != INTEGER_TYPE || !found.follow(first) || !found.names.contains(last) ||
        found.operation == ERROR_MARK)
        return;
    bool has_join = false;
    for (gimple *step : found.steps) {
        if (!found.has_one_source(step))
            return;
        has_join |= is_a<gphi *>(step);
    }
    if (!has_join)
        return;
    for (gimple *step : found.steps) {
        ssa_op_iter iterator;
        use_operand_p use;
        FOR_EACH_PHI_OR_STMT_USE(use, step, iterator, SSA_OP_USE)
        if (USE_FROM_PTR(use) == first)
            SET_USE(use, build_zero_cst(TREE_TYPE(first)));
        update_stmt(step);
    }
    tree next = make_ssa_name(TREE_TYPE(first));
    gimple_stmt_iterator end = gsi_last_bb(loop->latch);
    gsi_insert_after(&end, gimple_build_assign(next, found.operation, first, last), GSI_NEW_STMT);
    SET_USE(PHI_ARG_DEF_PTR_FROM_EDGE(carried, loop_latch_edge(loop)), next);
}

} // namespace

void separate_totals(class loop *first) {
    for (class loop *loop = first; loop; loop = loop->next) {
        for (gphi_iterator at = gsi_start_phis(loop->header); !gsi_end_p(at); gsi_next(&at))
            add_at_end_of_trip(loop, at.phi());
        separate_totals(loop->inner);
    }
}
