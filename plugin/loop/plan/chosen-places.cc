#include "gcc-compat.h"

#include "effects/origins.h"
#include "emit/ssa.h"
#include "loop/plan/chosen-places.h"
#include "loop/plan/plan.h"

/* At a local, or at its copy of a reduced variable.  */
static bool may_point_at_own(const loop_plan *loop, tree pointer) {
    pointer_trace trace(pointer);
    for (const kernel_storage &storage : loop->kernel.storage)
        if (storage.copy >= 0 && trace.roots.contains(loop->kernel.arguments[storage.argument].parameter))
            return true;
    for (tree object : trace.objects)
        if (auto_var_p(object))
            return true;
    return false;
}

/* Each alternative then has the same value wherever the choice is used.  */
static bool are_all_known_before(gphi *choice) {
    for (unsigned i = 0; i < gimple_phi_num_args(choice); i++) {
        tree pointer = gimple_phi_arg_def(choice, i);
        basic_block source = TREE_CODE(pointer) == SSA_NAME ? gimple_bb(SSA_NAME_DEF_STMT(pointer)) : NULL;
        if (integer_zerop(pointer) ||
            (source && (source == gimple_bb(choice) || !dominated_by_p(CDI_DOMINATORS, gimple_bb(choice), source))))
            return false;
    }
    return true;
}

/* The PHI that gives the address from which the statement loads; or null.  */
static gphi *choice_behind(const loop_plan *loop, gimple *statement) {
    if (!gimple_assign_load_p(statement) || gimple_has_volatile_ops(statement) || stmt_ends_bb_p(statement))
        return NULL;
    tree pointer = base_pointer(gimple_assign_rhs1(statement));
    gphi *choice = pointer && TREE_CODE(pointer) == SSA_NAME ? dyn_cast<gphi *>(SSA_NAME_DEF_STMT(pointer)) : NULL;
    return choice && are_all_known_before(choice) && may_point_at_own(loop, pointer) ? choice : NULL;
}

/* The number of the edge by which control came.  */
static tree add_selector(gphi *choice) {
    gphi *selector = create_phi_node(make_ssa_name(unsigned_type_node), gimple_bb(choice));
    for (unsigned i = 0; i < gimple_phi_num_args(choice); i++)
        add_phi_arg(selector, build_int_cst(unsigned_type_node, i), gimple_phi_arg_edge(choice, i), UNKNOWN_LOCATION);
    return gimple_phi_result(selector);
}

static tree through(tree pointer, tree reference) {
    tree copy = unshare_expr(reference);
    tree *base = &copy;
    while (handled_component_p(*base))
        base = &TREE_OPERAND(*base, 0);
    TREE_OPERAND(*base, 0) = pointer;
    return copy;
}

static void split_load(gimple *load, gphi *choice) {
    tree selector = add_selector(choice);
    tree result = gimple_assign_lhs(load);
    tree target = TREE_CODE(result) == SSA_NAME ? create_tmp_reg(TREE_TYPE(result)) : result;
    if (target != result)
        insert_before(load, gimple_build_assign(target, build_zero_cst(TREE_TYPE(target))));
    for (unsigned i = 0; i < gimple_phi_num_args(choice); i++) {
        basic_block way = insert_if(load, EQ_EXPR, selector, build_int_cst(unsigned_type_node, i));
        tree pointer = make_ssa_name(TREE_TYPE(gimple_phi_result(choice)));
        append_statement(way, gimple_build_assign(pointer, unshare_expr(gimple_phi_arg_def(choice, i))), load);
        append_statement(way, gimple_build_assign(unshare_expr(target), through(pointer, gimple_assign_rhs1(load))),
                         load);
    }
    if (target != result)
        insert_before(load, gimple_build_assign(result, target));
    remove_statement(load);
}

bool split_loads_of_chosen_places(const loop_plan *loop) {
    calculate_dominance_info(CDI_DOMINATORS);
    auto_vec<std::pair<gimple *, gphi *>> loads;
    for (gimple *statement : statements_of(cfun))
        if (gphi *choice = choice_behind(loop, statement))
            loads.safe_push({statement, choice});
    for (const auto &load : loads)
        split_load(load.first, load.second);
    if (!loads.is_empty())
        repair_ssa();
    return !loads.is_empty();
}
