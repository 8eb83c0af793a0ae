#include "gcc-compat.h"

#include "cxx/numbers.h"
#include "emit/reductions.h"

bool is_idempotent(tree_code operation) {
    return operation != PLUS_EXPR && operation != MULT_EXPR && operation != BIT_XOR_EXPR;
}

tree identity_of(tree_code operation, tree type) {
    if (operation == MULT_EXPR)
        return build_one_cst(type);
    if (!FLOAT_TYPE_P(type))
        return build_zero_cst(type);
    return const_unop(NEGATE_EXPR, type, build_zero_cst(type)); /* 0.0 would turn a sum of -0.0 into 0.0 */
}

static tree is_nonzero(tree value) {
    return fold_convert(integer_type_node, compare(NE_EXPR, value, integer_zero_node));
}

/* A worker's share may overflow where the sequential total would not. */
static tree combined(tree_code operation, tree left, tree right) {
    tree type = TREE_TYPE(left);
    if (operation == TRUTH_ANDIF_EXPR || operation == TRUTH_ORIF_EXPR)
        return build2(operation == TRUTH_ANDIF_EXPR ? BIT_AND_EXPR : BIT_IOR_EXPR, integer_type_node, is_nonzero(left),
                      is_nonzero(right));
    if (!INTEGRAL_TYPE_P(type))
        return build2(operation, type, left, right);
    tree wrapping = build_nonstandard_integer_type(MAX(TYPE_PRECISION(type), TYPE_PRECISION(integer_type_node)), true);
    tree result = build2(operation, wrapping, fold_convert(wrapping, left), fold_convert(wrapping, right));
    return TREE_CODE(type) == BOOLEAN_TYPE ? is_nonzero(result) : result;
}

static void combine(basic_block *block, tree_code operation, tree original, tree copy) {
    tree total = emit_value(*block, original), share = emit_value(*block, copy);
    if (operation == MIN_EXPR || operation == MAX_EXPR) {
        emit_assign(emit_if(block, compare(operation == MIN_EXPR ? LT_EXPR : GT_EXPR, share, total)), original, share);
        if (FLOAT_TYPE_P(TREE_TYPE(total)))
            emit_assign(emit_if(block, compare(NE_EXPR, total, total)), original, share);
        return;
    }
    /* An untouched copy must not turn a 5 into the 1 of `&&`. */
    basic_block changed = is_idempotent(operation) ? emit_if(block, compare(NE_EXPR, share, total)) : *block;
    emit_assign(changed, original, combined(operation, total, share));
}

void emit_reduction_start(basic_block *block, tree_code operation, tree type, copy_pair whole, tree bytes) {
    tree scalar = scalar_type_of(type);
    for_each_element(block, whole, bytes, TYPE_SIZE_UNIT(scalar), [&](copy_pair pair) {
        emit_assign(*block, object_at(pair.copy, scalar),
                    is_idempotent(operation) ? object_at(pair.original, scalar) : identity_of(operation, scalar));
    });
}

void emit_reduction_merge(basic_block *block, tree_code operation, tree type, copy_pair whole, tree bytes) {
    tree scalar = scalar_type_of(type);
    for_each_element(block, whole, bytes, TYPE_SIZE_UNIT(scalar), [&](copy_pair pair) {
        combine(block, operation, object_at(pair.original, scalar), object_at(pair.copy, scalar));
    });
}
