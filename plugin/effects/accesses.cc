#include "gcc-compat.h"

#include "cxx/classes.h"
#include "effects/accesses.h"
#include "effects/origins.h"

bool is_memory(tree operand) {
    if (TREE_CODE(operand) == WITH_SIZE_EXPR)
        operand = TREE_OPERAND(operand, 0);
    if (!DECL_P(operand) && !REFERENCE_CLASS_P(operand))
        return false;
    tree base = get_base_address(operand);
    switch (TREE_CODE(base)) {
    case MEM_REF:
    case TARGET_MEM_REF:
        return true;
    case VAR_DECL:
    case PARM_DECL:
    case RESULT_DECL:
        return !is_gimple_reg(base);
    default:
        return false;
    }
}

tree accessed_field(tree component) {
    tree field = TREE_OPERAND(component, 1);
    tree representative = DECL_BIT_FIELD_TYPE(field) ? DECL_BIT_FIELD_REPRESENTATIVE(field) : NULL_TREE;
    return representative ? representative : field;
}

static tree accessed_size(tree reference) {
    if (TREE_CODE(reference) == COMPONENT_REF && DECL_BIT_FIELD_TYPE(TREE_OPERAND(reference, 1)))
        return DECL_SIZE_UNIT(accessed_field(reference));
    if (TREE_CODE(reference) != BIT_FIELD_REF)
        return TYPE_SIZE_UNIT(TREE_TYPE(reference));
    HOST_WIDE_INT skipped_bits = tree_to_shwi(TREE_OPERAND(reference, 2)) % BITS_PER_UNIT;
    HOST_WIDE_INT bits = tree_to_shwi(TREE_OPERAND(reference, 1));
    return size_int(CEIL(skipped_bits + bits, BITS_PER_UNIT));
}

statement_access access_to(access_kind kind, tree operand) {
    bool has_size = TREE_CODE(operand) == WITH_SIZE_EXPR;
    tree reference = has_size ? TREE_OPERAND(operand, 0) : operand;
    statement_access access = {};
    access.kind = kind;
    access.reference = reference;
    access.size = has_size ? TREE_OPERAND(operand, 1) : accessed_size(reference);
    access.is_whole = TREE_CODE(reference) != BIT_FIELD_REF && !contains_bitfld_component_ref_p(reference);
    access.is_atomic = TYPE_ATOMIC(TREE_TYPE(reference));
    access.is_volatile = TREE_THIS_VOLATILE(reference);
    return access;
}

static void add_operand(access_kind kind, tree operand, vec<statement_access> *result) {
    if (operand && is_memory(operand))
        result->safe_push(access_to(kind, operand));
}

static statement_access access_through(access_kind kind, tree pointer, const argument_use *use) {
    statement_access access = {};
    access.kind = kind;
    access.pointer = pointer;
    access.use = use;
    return access;
}

/* A pointer that is copied from memory has escaped already. */
static void add_escape(tree value, const argument_use *use, vec<statement_access> *result) {
    if (value && may_hold_pointer(TREE_TYPE(value)) && !CONSTANT_CLASS_P(value) && !is_memory(value))
        result->safe_push(access_through(ACCESS_ESCAPE, value, use));
}

static void add_argument(access_kind kind, tree argument, const argument_use &use, vec<statement_access> *result) {
    statement_access access = access_through(kind, argument, &use);
    if (kind == ACCESS_READ ? use.reads : use.writes) {
        result->safe_push(access);
        result->last().size = use.size;
        result->last().is_whole = use.is_whole;
        result->last().is_atomic = use.is_atomic;
    }
    /* The null character of `sprintf(text + 2 * i, "%02x", byte)` lands in the next iteration's place. */
    if (kind == ACCESS_WRITE && use.least_size > 1) {
        result->safe_push(access);
        result->last().size = size_int(use.least_size);
        result->last().is_whole = true;
    }
    if (kind == ACCESS_READ ? use.reads_inner : use.writes_inner) {
        access.is_inner = true;
        result->safe_push(access);
    }
}

static void collect_call(gcall *statement, const call_description *call, vec<statement_access> *result) {
    unsigned count = gimple_call_num_args(statement);
    unsigned described = call ? call->arguments.length() : 0;
    gcc_assert(described == 0 || described == count);
    for (unsigned i = 0; i < count; i++)
        add_operand(ACCESS_READ, gimple_call_arg(statement, i), result);
    for (unsigned i = 0; i < described; i++)
        add_argument(ACCESS_READ, gimple_call_arg(statement, i), call->arguments[i], result);
    for (unsigned i = 0; i < described; i++) {
        tree argument = gimple_call_arg(statement, i);
        const argument_use &use = call->arguments[i];
        add_argument(ACCESS_WRITE, argument, use, result);
        if (use.frees)
            result->safe_push(access_through(ACCESS_FREE, argument, &use));
        if (use.escapes)
            add_escape(argument, &use, result);
    }
    add_operand(ACCESS_WRITE, gimple_call_lhs(statement), result);
}

/* With a "memory" clobber, an asm may go through the pointers that it is given.  An empty one is only a barrier. */
static void collect_asm(gasm *statement, vec<statement_access> *result) {
    auto_vec<tree, 8> inputs;
    for (unsigned i = 0; i < gimple_asm_ninputs(statement); i++)
        inputs.safe_push(TREE_VALUE(gimple_asm_input_op(statement, i)));
    for (tree input : inputs)
        add_operand(ACCESS_READ, input, result);
    auto_vec<tree, 8> pointers;
    if (gimple_asm_clobbers_memory_p(statement) && *gimple_asm_string(statement))
        for (tree input : inputs)
            if (POINTER_TYPE_P(TREE_TYPE(input)) && !is_memory(input))
                pointers.safe_push(input);
    for (tree pointer : pointers)
        result->safe_push(access_through(ACCESS_READ, pointer, NULL));
    for (tree pointer : pointers)
        if (!TYPE_READONLY(strip_array_types(TREE_TYPE(TREE_TYPE(pointer)))))
            result->safe_push(access_through(ACCESS_WRITE, pointer, NULL));
    for (unsigned i = 0; i < gimple_asm_noutputs(statement); i++)
        add_operand(ACCESS_WRITE, TREE_VALUE(gimple_asm_output_op(statement, i)), result);
    for (tree input : inputs)
        add_escape(input, NULL, result);
}

void collect_accesses(gimple *statement, const call_description *call, vec<statement_access> *result) {
    switch (gimple_code(statement)) {
    case GIMPLE_ASSIGN:
        if (!gimple_assign_single_p(statement) || gimple_clobber_p(statement))
            return;
        add_operand(ACCESS_READ, gimple_assign_rhs1(statement), result);
        if (!is_memory(gimple_assign_lhs(statement)))
            return;
        add_operand(ACCESS_WRITE, gimple_assign_lhs(statement), result);
        add_escape(gimple_assign_rhs1(statement), NULL, result);
        return;
    case GIMPLE_CALL:
        return collect_call(as_a<gcall *>(statement), call, result);
    case GIMPLE_ASM:
        return collect_asm(as_a<gasm *>(statement), result);
    case GIMPLE_RETURN:
        add_operand(ACCESS_READ, gimple_return_retval(as_a<greturn *>(statement)), result);
        add_escape(gimple_return_retval(as_a<greturn *>(statement)), NULL, result);
        return;
    default:
        return;
    }
}

static bool block_ends_loop(basic_block block) {
    edge step;
    edge_iterator iterator;
    FOR_EACH_EDGE (step, iterator, block->succs)
        if (block->loop_father && loop_exit_edge_p(block->loop_father, step))
            return true;
    return false;
}

bool is_string_access(gimple *statement, const statement_access &access) {
    if (!access.reference)
        return access.use && access.use->is_string && !access.is_inner;
    tree value = gimple_assign_load_p(statement) ? gimple_assign_lhs(statement) : NULL_TREE;
    if (!value || !INTEGRAL_TYPE_P(TREE_TYPE(value)) || TYPE_PRECISION(TREE_TYPE(value)) != CHAR_TYPE_SIZE ||
        TREE_CODE(access.reference) != MEM_REF)
        return false;
    gimple_stmt_iterator at = gsi_for_stmt(statement);
    for (gsi_next_nondebug(&at); !gsi_end_p(at); gsi_next_nondebug(&at)) {
        gimple *user = gsi_stmt(at);
        if (is_a<gcond *>(user))
            return gimple_cond_lhs(user) == value && integer_zerop(gimple_cond_rhs(user)) &&
                   block_ends_loop(gimple_bb(user));
        if (is_gimple_assign(user) && gimple_num_ops(user) == 2 && gimple_assign_rhs1(user) == value &&
            is_gimple_reg(gimple_assign_lhs(user)))
            value = gimple_assign_lhs(user);
    }
    return false;
}

static bool changes_std_atomic(tree callee) {
    if (!callee || !lang_GNU_CXX() || !class_of(callee) || !is_from_std(callee) ||
        !is_one_of(class_name(class_of(callee)), "atomic __atomic_base __atomic_float"))
        return false;
    return TREE_CODE(TREE_TYPE(callee)) == METHOD_TYPE && !DECL_CXX_CONSTRUCTOR_P(callee) &&
           !DECL_CXX_DESTRUCTOR_P(callee) && !TYPE_READONLY(TREE_TYPE(TREE_VALUE(TYPE_ARG_TYPES(TREE_TYPE(callee)))));
}

bool writes_atomically(gcall *call) {
    if (!gimple_call_builtin_p(call, BUILT_IN_NORMAL))
        return changes_std_atomic(gimple_call_fndecl(call));
    call_description description(call);
    return !description.arguments.is_empty() && description.arguments[0].is_atomic && description.arguments[0].writes;
}
