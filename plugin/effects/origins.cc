#include "gcc-compat.h"

#include "effects/accesses.h"
#include "effects/origins.h"
#include "effects/ranges/notes.h"

bool may_hold_pointer(const_tree type) {
    return POINTER_TYPE_P(type) || (INTEGRAL_TYPE_P(type) && TYPE_PRECISION(type) >= POINTER_SIZE);
}

tree base_pointer(tree reference) {
    tree base = get_base_address(reference);
    bool is_indirect = base && (TREE_CODE(base) == MEM_REF || TREE_CODE(base) == TARGET_MEM_REF);
    return is_indirect ? TREE_OPERAND(base, 0) : NULL_TREE;
}

static void add_step(origin_kind kind, tree operand, tree offset, vec<origin_step> *result) {
    if (CONSTANT_CLASS_P(operand)) {
        bool is_fixed_address = POINTER_TYPE_P(TREE_TYPE(operand)) && !integer_zerop(operand);
        if (!is_fixed_address)
            return;
        kind = ORIGIN_UNKNOWN;
    }
    result->safe_push({.kind = kind, .operand = operand, .offset = offset});
}

/* The one operand of a copy, a load, or an assignment that takes a register apart or puts one together. */
static void add_copied(tree source, vec<origin_step> *result) {
    if (TREE_CODE(source) == WITH_SIZE_EXPR)
        source = TREE_OPERAND(source, 0);
    if (is_memory(source)) {
        add_step(ORIGIN_LOADED, source, NULL_TREE, result);
    } else if (TREE_CODE(source) == CONSTRUCTOR) {
        for (unsigned i = 0; i < CONSTRUCTOR_NELTS(source); i++)
            add_step(ORIGIN_INSIDE, CONSTRUCTOR_ELT(source, i)->value, NULL_TREE, result);
    } else if (TREE_CODE(source) == OBJ_TYPE_REF) {
        add_step(ORIGIN_SAME, OBJ_TYPE_REF_EXPR(source), NULL_TREE, result);
    } else if (handled_component_p(source)) {
        add_step(ORIGIN_INSIDE, get_base_address(source), NULL_TREE, result);
    } else {
        add_step(ORIGIN_SAME, source, NULL_TREE, result);
    }
}

static void add_computed(const gassign *assignment, vec<origin_step> *result) {
    tree_code code = gimple_assign_rhs_code(assignment);
    tree target = gimple_assign_lhs(assignment);
    if (!may_hold_pointer(TREE_TYPE(target)) || code == POINTER_DIFF_EXPR)
        return;
    if (code == POINTER_PLUS_EXPR) {
        tree start = gimple_assign_rhs1(assignment);
        tree offset = gimple_assign_rhs2(assignment);
        /* `(char *)0 + n` is an old way to turn an integer into a pointer. */
        if (integer_zerop(start))
            return add_step(ORIGIN_INSIDE, offset, NULL_TREE, result);
        return add_step(ORIGIN_MOVED, start, offset, result);
    }
    bool is_choice = code == COND_EXPR || code == MIN_EXPR || code == MAX_EXPR;
    origin_kind kind = is_choice || CONVERT_EXPR_CODE_P(code) ? ORIGIN_SAME : ORIGIN_INSIDE;
    for (unsigned i = code == COND_EXPR ? 2 : 1; i < gimple_num_ops(assignment); i++) {
        tree operand = gimple_op(assignment, i);
        if (kind == ORIGIN_INSIDE && CONSTANT_CLASS_P(operand))
            continue; /* a mask or a distance */
        if (may_hold_pointer(TREE_TYPE(operand)))
            add_step(kind, operand, NULL_TREE, result);
        else if (POINTER_TYPE_P(TREE_TYPE(target)))
            add_step(ORIGIN_UNKNOWN, operand, NULL_TREE, result);
    }
}

tree returned_operand(const gcall *call) {
    if (is_note(call, NOTE_ROW))
        return note_operand(call, 0);
    for (built_in_function code : {BUILT_IN_ASSUME_ALIGNED, BUILT_IN_EXPECT, BUILT_IN_EXPECT_WITH_PROBABILITY})
        if (gimple_call_builtin_p(call, code))
            return gimple_call_arg(call, 0);
    int flags = gimple_call_return_flags(call);
    unsigned index = flags & ERF_RETURN_ARG_MASK;
    return (flags & ERF_RETURNS_ARG) && index < gimple_call_num_args(call) ? gimple_call_arg(call, index) : NULL_TREE;
}

void collect_origins(const gimple *definition, vec<origin_step> *result) {
    if (const gphi *phi = dyn_cast<const gphi *>(definition)) {
        for (unsigned i = 0; i < gimple_phi_num_args(phi); i++)
            add_step(ORIGIN_SAME, gimple_phi_arg_def(phi, i), NULL_TREE, result);
    } else if (gimple_assign_single_p(definition)) {
        add_copied(gimple_assign_rhs1(definition), result);
    } else if (const gassign *assignment = dyn_cast<const gassign *>(definition)) {
        add_computed(assignment, result);
    } else if (const gcall *call = dyn_cast<const gcall *>(definition)) {
        if (tree operand = returned_operand(call))
            add_step(ORIGIN_SAME, operand, NULL_TREE, result);
        else
            result->safe_push({.kind = ORIGIN_CALL, .operand = NULL_TREE, .offset = NULL_TREE});
    } else if (const gasm *assembly = dyn_cast<const gasm *>(definition)) {
        for (unsigned i = 0; i < gimple_asm_ninputs(assembly); i++) {
            tree input = TREE_VALUE(gimple_asm_input_op(assembly, i));
            if (may_hold_pointer(TREE_TYPE(input)))
                add_step(is_memory(input) ? ORIGIN_LOADED : ORIGIN_INSIDE, input, NULL_TREE, result);
        }
        result->safe_push({.kind = ORIGIN_UNKNOWN, .operand = NULL_TREE, .offset = NULL_TREE});
    }
}

pointer_trace::pointer_trace(tree pointer) {
    follow(pointer);
}

void pointer_trace::follow(tree pointer) {
    if (seen.add(pointer) || integer_zerop(pointer))
        return;
    if (TREE_CODE(pointer) == ADDR_EXPR) {
        tree reference = TREE_OPERAND(pointer, 0);
        if (tree inner = base_pointer(reference))
            follow(inner);
        else
            objects.safe_push(get_base_address(reference));
    } else if (TREE_CODE(pointer) != SSA_NAME || !POINTER_TYPE_P(TREE_TYPE(pointer))) {
        untraced = pointer;
    } else if (SSA_NAME_IS_DEFAULT_DEF(pointer)) {
        if (TREE_CODE(SSA_NAME_VAR(pointer)) == PARM_DECL)
            roots.safe_push(SSA_NAME_VAR(pointer));
    } else {
        for (const origin_step &step : origins_of(SSA_NAME_DEF_STMT(pointer)))
            if (step.kind == ORIGIN_SAME || step.kind == ORIGIN_MOVED)
                follow(step.operand);
            else
                untraced = pointer;
    }
}
