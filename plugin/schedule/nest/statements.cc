/* Which statements a nest may hold, and what is done first to the others.  */
#include "gcc-compat.h"

#include "effects/calls.h"
#include "emit/ssa.h"
#include "schedule/nest/nest.h"

static const unsigned MOST_SPLIT_MEMBERS = 32, MOST_CASES = 32;

namespace {

struct scalar_member {
    tree type;
    HOST_WIDE_INT offset;
};

} // namespace

static bool is_plain_scalar(tree type) {
    if (SCALAR_FLOAT_TYPE_P(type))
        return TYPE_MODE(type) == TYPE_MODE(float_type_node) || TYPE_MODE(type) == TYPE_MODE(double_type_node);
    if (TREE_CODE(type) == BOOLEAN_TYPE)
        return TYPE_PRECISION(type) == 1;
    return (INTEGRAL_TYPE_P(type) || POINTER_TYPE_P(type)) && type_has_mode_precision_p(type) &&
           TYPE_PRECISION(type) <= 64;
}

static bool list_members(tree type, HOST_WIDE_INT offset, vec<scalar_member> *members) {
    if (is_plain_scalar(type)) {
        members->safe_push({.type = type, .offset = offset});
        return members->length() <= MOST_SPLIT_MEMBERS;
    }
    HOST_WIDE_INT size = int_size_in_bytes(type);
    if (size <= 0 || (TREE_CODE(type) != ARRAY_TYPE && TREE_CODE(type) != RECORD_TYPE) || TYPE_REVERSE_STORAGE_ORDER(type))
        return false;
    bool fits = true;
    if (TREE_CODE(type) == ARRAY_TYPE)
        for (HOST_WIDE_INT at = 0; at < size && fits; at += int_size_in_bytes(TREE_TYPE(type)))
            fits = list_members(TREE_TYPE(type), offset + at, members);
    else
        for (tree field = TYPE_FIELDS(type); field && fits; field = DECL_CHAIN(field))
            fits = TREE_CODE(field) != FIELD_DECL ||
                   (!DECL_BIT_FIELD_TYPE(field) && list_members(TREE_TYPE(field), offset + int_byte_position(field), members));
    return fits;
}

static tree member_at(gimple *statement, tree whole, const scalar_member &member) {
    tree alias_type = reference_alias_ptr_type(whole);
    tree type = build_aligned_type(TYPE_MAIN_VARIANT(member.type), MIN(get_object_alignment(whole), TYPE_ALIGN(member.type)));
    poly_int64 offset;
    tree base = get_addr_base_and_unit_offset(whole, &offset);
    tree address = base && DECL_P(base) ? build_fold_addr_expr(base)
                                        : value_before(statement, build_fold_addr_expr(unshare_expr(whole)));
    HOST_WIDE_INT start = base && DECL_P(base) ? offset.to_constant() : 0;
    if (!DECL_P(get_base_address(whole)) || !base)
        mark_addressable(whole);
    return build2(MEM_REF, type, address, build_int_cst(alias_type, start + member.offset));
}

/* A zero-filled or folded copy may be of a struct's padding too, so only whole assignments without any are split.  */
static void split_move(gassign *move) {
    tree target = gimple_assign_lhs(move), source = gimple_assign_rhs1(move);
    auto_vec<scalar_member, 8> members;
    if (!list_members(TREE_TYPE(target), 0, &members) || TREE_CODE(source) == STRING_CST)
        return;
    HOST_WIDE_INT bytes = 0;
    for (const scalar_member &member : members)
        bytes += int_size_in_bytes(member.type);
    if (bytes != int_size_in_bytes(TREE_TYPE(target)) && TREE_CODE(target) == MEM_REF &&
        TYPE_REF_CAN_ALIAS_ALL(TREE_TYPE(TREE_OPERAND(target, 1))))
        return;
    auto_vec<tree, 8> values;
    for (const scalar_member &member : members) {
        tree type = TYPE_MAIN_VARIANT(member.type);
        values.safe_push(TREE_CODE(source) == CONSTRUCTOR ? build_zero_cst(type) : make_ssa_name(type));
        if (TREE_CODE(source) != CONSTRUCTOR)
            insert_before(move, gimple_build_assign(values.last(), member_at(move, source, member)));
    }
    for (unsigned i = 0; i < members.length(); i++)
        insert_before(move, gimple_build_assign(member_at(move, target, members[i]), values[i]));
    remove_statement(move);
}

void split_aggregate_moves() {
    for (gimple *statement : statements_of(cfun))
        if (gimple_assign_single_p(statement) && !gimple_clobber_p(statement) && !gimple_has_volatile_ops(statement) &&
            AGGREGATE_TYPE_P(TREE_TYPE(gimple_assign_lhs(statement))))
            split_move(as_a<gassign *>(statement));
    repair_ssa();
}

static void add_edge_like(basic_block from, edge model, int flags) {
    edge added = make_edge(from, model->dest, flags);
    added->probability = profile_probability::even();
    for (gphi_iterator at = gsi_start_phis(model->dest); !gsi_end_p(at); gsi_next(&at))
        add_phi_arg(at.phi(), PHI_ARG_DEF_FROM_EDGE(at.phi(), model), added, UNKNOWN_LOCATION);
}

/* Puts a test before the switch for each case, and leaves it only the default.  */
static void lower_switch(gswitch *choice) {
    tree index = gimple_switch_index(choice), type = unsigned_type_for(TREE_TYPE(index));
    for (unsigned i = 1; i < gimple_switch_num_labels(choice); i++) {
        tree label = gimple_switch_label(choice, i), low = fold_convert(type, CASE_LOW(label));
        tree width = CASE_HIGH(label) ? fold_build2(MINUS_EXPR, type, fold_convert(type, CASE_HIGH(label)), low)
                                      : build_zero_cst(type);
        tree offset = value_before(choice, fold_build2(MINUS_EXPR, type, fold_convert(type, index), low));
        basic_block taken = insert_if(choice, LE_EXPR, offset, width);
        remove_edge(single_succ_edge(taken));
        add_edge_like(taken, gimple_switch_edge(cfun, choice, i), EDGE_FALLTHRU);
    }
    basic_block block = gimple_bb(choice);
    edge kept = gimple_switch_default_edge(cfun, choice);
    remove_statement(choice);
    while (EDGE_COUNT(block->succs) > 1)
        remove_edge(EDGE_SUCC(block, EDGE_SUCC(block, 0) == kept));
    kept->flags |= EDGE_FALLTHRU;
    kept->probability = profile_probability::always();
}

void lower_switches() {
    for (gimple *statement : statements_of(cfun)) {
        gswitch *choice = dyn_cast<gswitch *>(statement);
        if (!choice || gimple_switch_num_labels(choice) > MOST_CASES)
            continue;
        free_dominance_info(CDI_DOMINATORS);
        loops_state_set(LOOPS_NEED_FIXUP);
        lower_switch(choice);
    }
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

static bool is_plain_reference(tree reference) {
    for (tree part = reference; handled_component_p(part); part = TREE_OPERAND(part, 0))
        if (TREE_CODE(part) == BIT_FIELD_REF || (TREE_CODE(part) == COMPONENT_REF && DECL_BIT_FIELD_TYPE(TREE_OPERAND(part, 1))))
            return false;
    tree base = get_base_address(reference);
    bool is_in_memory = base && (TREE_CODE(base) == MEM_REF || TREE_CODE(base) == STRING_CST || VAR_OR_FUNCTION_DECL_P(base));
    return is_in_memory && !reverse_storage_order_for_component_p(reference) &&
           ADDR_SPACE_GENERIC_P(TYPE_ADDR_SPACE(TREE_TYPE(base))) && !(VAR_P(base) && DECL_HARD_REGISTER(base)) &&
           !(DECL_P(base) && !is_global_var(base) && TREE_CODE(base) != FUNCTION_DECL && int_size_in_bytes(TREE_TYPE(base)) <= 0);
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

bool check_statements(loop_tree *nest) {
    unsigned count = 0;
    for (gimple *statement : statements_of(cfun)) {
        if (is_gimple_debug(statement))
            continue;
        if (++count > MOST_NEST_STATEMENTS)
            return nest->why_not.note("with its calls inlined it has over 1,500 statements");
        if (const char *fault = fault_of(nest, statement))
            return nest->why_not.note(fault, statement);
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
