/* In `if (scale == 0) scale = 2.0 / width;` each iteration that finds no value stores the same one, and every use comes after
   the test.  So it does not matter which iteration is first.  */
#include "gcc-compat.h"

#include "loop/plan/plan.h"

static const unsigned DEEPEST_VALUE = 16;

/* Whether the value follows from the iteration's arguments alone, other than its counters.  */
static bool is_same_in_all(const loop_plan *loop, tree value, unsigned depth = 0) {
    if (TREE_CODE(value) != SSA_NAME)
        return CONSTANT_CLASS_P(value);
    if (SSA_NAME_IS_DEFAULT_DEF(value)) {
        for (const kernel_argument &argument : loop->kernel.arguments)
            if (argument.parameter == SSA_NAME_VAR(value))
                return !POINTER_TYPE_P(TREE_TYPE(value));
        return false;
    }
    gassign *definition = dyn_cast<gassign *>(SSA_NAME_DEF_STMT(value));
    bool is_same = definition && !gimple_vuse(definition) && depth < DEEPEST_VALUE;
    for (unsigned i = 1; is_same && i < gimple_num_ops(definition); i++)
        is_same = is_same_in_all(loop, gimple_op(definition, i), depth + 1);
    return is_same;
}

static bool may_reach(cgraph_node *from, varpool_node *variable, hash_set<cgraph_node *> *seen) {
    from = from->ultimate_alias_target();
    if (seen->add(from))
        return false;
    ipa_ref *reference;
    for (unsigned i = 0; from->iterate_reference(i, reference); i++)
        if (reference->referred == variable)
            return true;
    for (cgraph_edge *call = from->callees; call; call = call->next_callee)
        if (may_reach(call->callee, variable, seen))
            return true;
    return from->indirect_calls || (!from->definition && !fndecl_built_in_p(from->decl));
}

/* Whether nothing but the statements of the iteration itself can come to the variable.  */
static bool is_only_named_here(tree variable) {
    varpool_node *node = varpool_node::get(variable);
    if (!node || TREE_PUBLIC(variable) || TREE_THIS_VOLATILE(variable))
        return false;
    ipa_ref *reference;
    for (unsigned i = 0; node->iterate_referring(i, reference); i++)
        if (reference->use == IPA_REF_ADDR && !DECL_ARTIFICIAL(reference->referring->decl))
            return false;
    hash_set<cgraph_node *> seen;
    for (gimple *statement : statements_of(cfun)) {
        if (!is_gimple_call(statement) || gimple_call_internal_p(statement) || gimple_call_builtin_p(statement))
            continue;
        cgraph_node *callee = gimple_call_fndecl(statement) ? cgraph_node::get(gimple_call_fndecl(statement)) : NULL;
        if (!callee || may_reach(callee, node, &seen))
            return false;
    }
    return true;
}

/* The load whose comparison with a constant decides that the store is made; or null.  */
static gimple *guard_of(gimple *store) {
    basic_block block = gimple_bb(store);
    gcond *test = single_pred_p(block) ? safe_dyn_cast<gcond *>(gsi_stmt(gsi_last_bb(single_pred(block)))) : NULL;
    if (!test || !CONSTANT_CLASS_P(gimple_cond_rhs(test)) || TREE_CODE(gimple_cond_lhs(test)) != SSA_NAME ||
        gimple_cond_code(test) != (single_pred_edge(block)->flags & EDGE_TRUE_VALUE ? EQ_EXPR : NE_EXPR))
        return NULL;
    /* Both ways must go on alike, and know nothing of which it was.  */
    for (gimple_stmt_iterator at = gsi_start_nondebug_bb(block); !gsi_end_p(at); gsi_next_nondebug(&at))
        if (gsi_stmt(at) != store && (!is_gimple_assign(gsi_stmt(at)) || gimple_vdef(gsi_stmt(at))))
            return NULL;
    if (!single_succ_p(block) || !find_edge(single_pred(block), single_succ(block)) ||
        !has_single_use(gimple_cond_lhs(test)))
        return NULL;
    return gsi_end_p(gsi_start_nonvirtual_phis(single_succ(block))) ? SSA_NAME_DEF_STMT(gimple_cond_lhs(test)) : NULL;
}

bool is_set_lazily(const loop_plan *loop, const kernel_argument &argument) {
    tree variable = argument.variable, type = variable ? TREE_TYPE(variable) : NULL_TREE;
    if (!variable || !is_global_var(variable) || !(INTEGRAL_TYPE_P(type) || SCALAR_FLOAT_TYPE_P(type)) ||
        int_size_in_bytes(type) > POINTER_SIZE_UNITS)
        return false;
    gimple *store = NULL;
    auto_vec<gimple *> loads;
    for (const memory_access &access : loop->found->all) {
        if (access.root != argument.parameter)
            continue;
        if (!access.reference || !gimple_assign_single_p(access.statement) || (access.writes && store) ||
            !useless_type_conversion_p(type, TREE_TYPE(access.reference)))
            return false;
        if (access.writes)
            store = access.statement;
        else
            loads.safe_push(access.statement);
    }
    gimple *guard = store ? guard_of(store) : NULL;
    if (!guard || !loads.contains(guard) || !is_same_in_all(loop, gimple_assign_rhs1(store)))
        return false;
    calculate_dominance_info(CDI_DOMINATORS);
    basic_block test = single_pred(gimple_bb(store));
    for (gimple *load : loads)
        if (load != guard && (gimple_bb(load) == test || gimple_bb(load) == gimple_bb(store) ||
                              !dominated_by_p(CDI_DOMINATORS, gimple_bb(load), test)))
            return false;
    return is_only_named_here(variable);
}
