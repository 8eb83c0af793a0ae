#include "gcc-compat.h"

#include "effects/footprints/expressions.h"
#include "emit/code.h"
#include "stream/lower/words.h"

static tree integer_type_for(tree type) {
    return build_nonstandard_integer_type(TYPE_PRECISION(type), TYPE_UNSIGNED(type));
}

/* A pointer that the loop was given is tested for null.  One that was itself loaded may be anything. */
static tree peek(tree load, tree address) {
    bool is_sure = TREE_THIS_NOTRAP(load) ||
                   !has_node(TREE_OPERAND(load, 0), [](tree node) { return TREE_CODE(node) == MEM_REF; });
    return build_call_to(runtime_function(RUNTIME_PEEK), {address, TYPE_SIZE_UNIT(TREE_TYPE(load)), size_int(is_sure)});
}

tree harmless(tree expression) {
    tree_code code = TREE_CODE(expression);
    tree type = integer_type_for(TREE_TYPE(expression));
    if (code == ADDR_EXPR)
        return fold_convert(type, address_of(TREE_OPERAND(expression, 0)));
    if (!EXPR_P(expression))
        return fold_convert(type, expression);
    gcc_assert(code != RANGE_EXPR && code != SAVE_EXPR);
    tree first = harmless(TREE_OPERAND(expression, 0));
    if (code == MEM_REF)
        return fold_convert(type, peek(expression, first));
    if (code == LIST_EXPR)
        return fold_convert(type,
                            build_call_to(runtime_function(RUNTIME_PEEK_LAST), {first, TREE_OPERAND(expression, 1)}));
    if (CONVERT_EXPR_CODE_P(code) || code == NON_LVALUE_EXPR || code == WITH_SIZE_EXPR)
        return fold_convert(type, first);
    tree wrapping = unsigned_type_for(type);
    if (code == NEGATE_EXPR || code == ABS_EXPR)
        return fold_convert(type, code == ABS_EXPR ? build1(ABSU_EXPR, wrapping, first)
                                                   : build1(code, wrapping, fold_convert(wrapping, first)));
    if (TREE_CODE_LENGTH(code) == 1)
        return build1(code, type, first);
    tree second = harmless(TREE_OPERAND(expression, 1));
    if (TREE_CODE_CLASS(code) == tcc_comparison)
        return fold_convert(type, build2(code, boolean_type_node, first, fold_convert(TREE_TYPE(first), second)));
    if (code == POINTER_PLUS_EXPR || code == POINTER_DIFF_EXPR)
        code = code == POINTER_PLUS_EXPR ? PLUS_EXPR : MINUS_EXPR;
    if (code == PLUS_EXPR || code == MINUS_EXPR || code == MULT_EXPR)
        return fold_convert(type,
                            build2(code, wrapping, fold_convert(wrapping, first), fold_convert(wrapping, second)));
    bool divides = code == TRUNC_DIV_EXPR || code == EXACT_DIV_EXPR || code == TRUNC_MOD_EXPR;
    if (divides && !CONSTANT_CLASS_P(second)) {
        tree is_zero = build2(EQ_EXPR, boolean_type_node, unshare_expr(second), build_zero_cst(TREE_TYPE(second)));
        second = build2(BIT_IOR_EXPR, TREE_TYPE(second), second, fold_convert(TREE_TYPE(second), is_zero));
    }
    bool shifts = code == LSHIFT_EXPR || code == RSHIFT_EXPR || code == LROTATE_EXPR || code == RROTATE_EXPR;
    return build2(code, type, first, shifts ? second : fold_convert(type, second));
}

tree new_words(unsigned count) {
    tree words = create_tmp_var(build_array_type_nelts(size_type_node, count), "pattern");
    TREE_ADDRESSABLE(words) = true;
    return words;
}

void append(gimple_seq *code, tree statement) {
    gimple_seq_add_seq(code, lower_statement(statement));
}

void store_word(gimple_seq *code, tree words, unsigned index, tree value) {
    tree place = build4(ARRAY_REF, size_type_node, words, size_int(index), NULL_TREE, NULL_TREE);
    append(code, build2(MODIFY_EXPR, size_type_node, place, fold_convert(size_type_node, value)));
}

gimple_seq quiet(gimple_seq code) {
    for (gimple_stmt_iterator at = gsi_start(code); !gsi_end_p(at); gsi_next(&at)) {
        gimple_set_location(gsi_stmt(at), input_location);
        gimple_set_no_warning(gsi_stmt(at), true);
    }
    return code;
}

void insert_quietly(gimple *place, gimple_seq code) {
    gimple_stmt_iterator at = gsi_for_stmt(place);
    gsi_insert_seq_before(&at, quiet(code), GSI_SAME_STMT);
}
