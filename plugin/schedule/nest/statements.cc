/* Which statements a nest may hold.  */
#include "gcc-compat.h"

#include "effects/calls.h"
#include "schedule/nest/nest.h"

bool is_plain_scalar(tree type) {
    if (SCALAR_FLOAT_TYPE_P(type))
        return TYPE_MODE(type) == TYPE_MODE(float_type_node) || TYPE_MODE(type) == TYPE_MODE(double_type_node);
    if (TREE_CODE(type) == BOOLEAN_TYPE)
        return TYPE_PRECISION(type) == 1;
    return (INTEGRAL_TYPE_P(type) || POINTER_TYPE_P(type)) && type_has_mode_precision_p(type) &&
           TYPE_PRECISION(type) <= 64;
}

bool divides_integers(const gimple *statement) {
    tree_code code = is_gimple_assign(statement) ? gimple_assign_rhs_code(statement) : ERROR_MARK;
    return (code == TRUNC_DIV_EXPR || code == TRUNC_MOD_EXPR || code == EXACT_DIV_EXPR) &&
           (TREE_CODE(gimple_assign_rhs2(statement)) != INTEGER_CST || integer_zerop(gimple_assign_rhs2(statement)));
}

bool is_function_of_arguments(const gimple *statement) {
    const gcall *call = as_a<const gcall *>(statement);
    if (gimple_call_noreturn_p(call) || !gimple_call_lhs(call))
        return false;
    if (gimple_call_flags(call) & ECF_CONST)
        return true;
    for (unsigned i = 0; i < gimple_call_num_args(call); i++)
        if (POINTER_TYPE_P(TREE_TYPE(gimple_call_arg(call, i))))
            return false;
    call_description description(call);
    return description.kind == CALL_KNOWN && !(description.flags & ~CALL_SETS_ERRNO) && description.states.is_empty() &&
           gimple_call_builtin_p(call, BUILT_IN_NORMAL) && SCALAR_FLOAT_TYPE_P(TREE_TYPE(gimple_call_lhs(call)));
}

bool is_unknown_call(loop_tree *nest, const node *step) {
    return step->kind == NODE_STATEMENT && is_gimple_call(step->statement) && !nest->is_fatal(step->statement) &&
           !is_function_of_arguments(step->statement);
}

bool has_unknown_call(loop_tree *nest, const sequence &nodes) {
    bool found = false;
    for_each_node(nodes, [&](const node *step) { found |= is_unknown_call(nest, step); });
    return found;
}

static bool is_plain_reference(tree reference) {
    for (tree part = reference; handled_component_p(part); part = TREE_OPERAND(part, 0))
        if (TREE_CODE(part) == BIT_FIELD_REF ||
            (TREE_CODE(part) == COMPONENT_REF && DECL_BIT_FIELD_TYPE(TREE_OPERAND(part, 1))))
            return false;
    tree base = get_base_address(reference);
    bool is_in_memory =
        base && (TREE_CODE(base) == MEM_REF || TREE_CODE(base) == STRING_CST || VAR_OR_FUNCTION_DECL_P(base));
    return is_in_memory && !reverse_storage_order_for_component_p(reference) &&
           ADDR_SPACE_GENERIC_P(TYPE_ADDR_SPACE(TREE_TYPE(base))) && !(VAR_P(base) && DECL_HARD_REGISTER(base)) &&
           !(DECL_P(base) && !is_global_var(base) && TREE_CODE(base) != FUNCTION_DECL &&
             int_size_in_bytes(TREE_TYPE(base)) <= 0);
}

static const char *fault_of_operand(gimple *statement, tree operand) {
    tree type = TREE_TYPE(operand);
    if (TREE_CODE(operand) == ADDR_EXPR)
        return is_plain_reference(TREE_OPERAND(operand, 0)) ? NULL : "takes an address that cannot be followed";
    if (AGGREGATE_TYPE_P(type) && (is_gimple_call(statement) || int_size_in_bytes(type) <= 0))
        return "passes a struct to a function that is not inlined";
    if (!AGGREGATE_TYPE_P(type) && !is_plain_scalar(type))
        return "has a bit-field, or a type that lanes do not take";
    if (TREE_CODE(operand) == SSA_NAME || CONSTANT_CLASS_P(operand) || TREE_CODE(operand) == CONSTRUCTOR)
        return NULL;
    bool is_cast = TREE_CODE(operand) == VIEW_CONVERT_EXPR && is_gimple_val(TREE_OPERAND(operand, 0));
    if (is_cast)
        return fault_of_operand(statement, TREE_OPERAND(operand, 0));
    return is_plain_reference(operand) ? NULL : "has a bit-field, or a type that lanes do not take";
}

static const char *fault_of_call(loop_tree *nest, gcall *call) {
    if (gimple_call_internal_p(call) || gimple_alloca_call_p(call) || gimple_call_flags(call) & ECF_RETURNS_TWICE ||
        gimple_call_chain(call) || gimple_call_builtin_p(call, BUILT_IN_STACK_SAVE))
        return "calls a built-in function that lanes do not take";
    tree callee = gimple_call_fndecl(call);
    if (callee && lookup_attribute("always_inline", DECL_ATTRIBUTES(callee))) /* as under _FORTIFY_SOURCE */
        return "calls a function that only GCC can inline";
    if (nest->is_fatal(call) || is_function_of_arguments(call))
        return NULL;
    nest->has_unknown_calls = true;
    return call_description(call).flags & (CALL_SYNCHRONIZES | CALL_LOCKS) ? "is atomic, or takes a lock" : NULL;
}

static const char *fault_of(loop_tree *nest, gimple *statement) {
    enum gimple_code code = gimple_code(statement);
    if (code == GIMPLE_LABEL || code == GIMPLE_PREDICT || code == GIMPLE_NOP || code == GIMPLE_RETURN ||
        gimple_clobber_p(statement))
        return NULL;
    if (code != GIMPLE_ASSIGN && code != GIMPLE_CALL && code != GIMPLE_COND)
        return code == GIMPLE_SWITCH ? "is a switch with too many cases" : "is a statement that lanes do not take";
    if (gimple_has_volatile_ops(statement))
        return "uses a volatile object";
    const char *fault = code == GIMPLE_CALL ? fault_of_call(nest, as_a<gcall *>(statement)) : NULL;
    for (unsigned i = 0; i < gimple_num_ops(statement) && !fault; i++) {
        tree operand = gimple_op(statement, i);
        if (operand && COMPARISON_CLASS_P(operand)) /* in a COND_EXPR, before GCC 13 */
            fault = fault_of_operand(statement, TREE_OPERAND(operand, 0));
        else if (operand)
            fault = fault_of_operand(statement, operand);
    }
    return fault;
}

/* Lanes meet their checks in another order than the iterations would, so it must not matter which one fails.  */
static bool fails_alike(gimple *call, gimple *first) {
    bool is_alike = gimple_call_same_target_p(call, first) && gimple_call_num_args(call) == gimple_call_num_args(first);
    for (unsigned i = 0; is_alike && i < gimple_call_num_args(call); i++)
        is_alike = is_gimple_ip_invariant(gimple_call_arg(call, i)) &&
                   operand_equal_p(gimple_call_arg(call, i), gimple_call_arg(first, i), 0);
    return is_alike;
}

bool check_statements(loop_tree *nest) {
    unsigned count = 0;
    gimple *first_failure = NULL;
    for (gimple *statement : statements_of(cfun)) {
        if (is_gimple_debug(statement))
            continue;
        if (++count > MOST_NEST_STATEMENTS)
            return nest->why_not.note("with its calls inlined it has over 1,500 statements");
        if (const char *fault = fault_of(nest, statement))
            return nest->why_not.note(fault, statement);
        if (!is_gimple_call(statement) || !nest->is_fatal(statement) ||
            gimple_call_builtin_p(statement, BUILT_IN_UNREACHABLE))
            continue;
        first_failure = first_failure ? first_failure : statement;
        if (!fails_alike(statement, first_failure))
            return nest->why_not.note("ends the process in a way that depends on which iteration comes first",
                                      statement);
    }
    basic_block block;
    FOR_EACH_BB_FN (block, cfun) {
        if (block->flags & BB_IRREDUCIBLE_LOOP || has_abnormal_or_eh_outgoing_edge_p(block))
            return nest->why_not.note("it has a jump into a loop, or an exception's path");
        for (gphi_iterator at = gsi_start_phis(block); !gsi_end_p(at); gsi_next(&at)) {
            tree result = gimple_phi_result(at.phi());
            if (!virtual_operand_p(result) && !is_plain_scalar(TREE_TYPE(result)))
                return nest->why_not.note("it has a type that lanes do not take");
        }
    }
    return true;
}
