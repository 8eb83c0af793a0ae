#include "gcc-compat.h"

#include "loop/plan/counted.h"
#include "cxx/front-end.h"
#include "syntax/cxx-loops.h"

static tree find_variable(tree *slot, int *, void *variable) {
    return *slot == variable ? *slot : NULL_TREE;
}

bool names_variable(tree expression, tree variable) {
    return walk_tree_without_duplicates(&expression, find_variable, variable);
}

tree without_conversions(tree expression, unsigned bits) {
    while ((CONVERT_EXPR_P(expression) || TREE_CODE(expression) == NON_LVALUE_EXPR) &&
           INTEGRAL_TYPE_P(TREE_TYPE(expression)) && TYPE_PRECISION(TREE_TYPE(expression)) >= bits)
        expression = TREE_OPERAND(expression, 0);
    return expression;
}

static bool is_index(tree expression, tree index) {
    return without_conversions(expression, TYPE_PRECISION(TREE_TYPE(index))) == index;
}

/* GCC puts the value of a const variable in its place only when it optimises.  */
static tree constant_value(tree expression) {
    if (VAR_P(expression) && TREE_READONLY(expression) && !TREE_THIS_VOLATILE(expression) && DECL_INITIAL(expression))
        expression = DECL_INITIAL(expression);
    if (TREE_CODE(expression) == INTEGER_CST)
        return expression;
    if (!UNARY_CLASS_P(expression) && !BINARY_CLASS_P(expression))
        return NULL_TREE;
    tree a = constant_value(TREE_OPERAND(expression, 0));
    tree b = BINARY_CLASS_P(expression) ? constant_value(TREE_OPERAND(expression, 1)) : a;
    if (!a || !b)
        return NULL_TREE;
    tree folded = BINARY_CLASS_P(expression) ? fold_binary(TREE_CODE(expression), TREE_TYPE(expression), a, b)
                                             : fold_unary(TREE_CODE(expression), TREE_TYPE(expression), a);
    return folded && TREE_CODE(folded) == INTEGER_CST ? folded : NULL_TREE;
}

/* The amount in `index + amount`, `amount + index` or `index - amount`, or null.  */
static tree amount_added(tree sum, tree index, bool *subtracted) {
    sum = without_conversions(sum, TYPE_PRECISION(TREE_TYPE(index)));
    *subtracted = TREE_CODE(sum) == MINUS_EXPR;
    if (TREE_CODE(sum) != PLUS_EXPR && !*subtracted)
        return NULL_TREE;
    if (is_index(TREE_OPERAND(sum, 0), index))
        return TREE_OPERAND(sum, 1);
    return !*subtracted && is_index(TREE_OPERAND(sum, 1), index) ? TREE_OPERAND(sum, 0) : NULL_TREE;
}

static bool is_countable(tree index) {
    tree type = TREE_TYPE(index);
    return (VAR_P(index) || TREE_CODE(index) == PARM_DECL) && !TYPE_VOLATILE(type) && !TYPE_ATOMIC(type) &&
           (TREE_CODE(type) == INTEGER_TYPE || TREE_CODE(type) == ENUMERAL_TYPE) && TYPE_PRECISION(type) <= 64;
}

static bool read_increment(tree increment, loop_level *level) {
    if (!increment)
        return false;
    while (CONVERT_EXPR_P(increment))
        increment = TREE_OPERAND(increment, 0);
    tree_code code = TREE_CODE(increment);
    bool subtracted = code == PREDECREMENT_EXPR || code == POSTDECREMENT_EXPR;
    if (!subtracted && code != PREINCREMENT_EXPR && code != POSTINCREMENT_EXPR && code != MODIFY_EXPR)
        return false;
    tree index = level->index = TREE_OPERAND(increment, 0), amount = TREE_OPERAND(increment, 1);
    if (!is_countable(index))
        return false;
    if (code == MODIFY_EXPR)
        amount = amount_added(amount, index, &subtracted);
    if (!amount || !(amount = constant_value(amount)))
        return false;
    wide_int step = wi::to_wide(fold_convert(TREE_TYPE(index), amount));
    if (subtracted)
        step = -step;
    level->step = wide_int_to_tree(TREE_TYPE(index), step);
    level->downwards = wi::neg_p(step);
    return step != 0;
}

static bool follows_index(tree side, tree index) {
    bool subtracted;
    tree amount = amount_added(side, index, &subtracted);
    return is_index(side, index) || (amount && !names_variable(amount, index));
}

static bool read_test(tree condition, loop_level *level, loop_test *test) {
    if (!condition || !COMPARISON_CLASS_P(condition))
        return false;
    *test = {.code = TREE_CODE(condition), .side = TREE_OPERAND(condition, 0), .bound = TREE_OPERAND(condition, 1)};
    if (names_variable(test->bound, level->index))
        *test = {.code = swap_tree_comparison(test->code), .side = test->bound, .bound = test->side};
    tree type = TREE_TYPE(test->side);
    if (!INTEGRAL_TYPE_P(type) || !follows_index(test->side, level->index) || names_variable(test->bound, level->index))
        return false;
    level->may_wrap = test->code == NE_EXPR || test->side != level->index;
    if (level->downwards)
        return test->code == NE_EXPR || test->code == GT_EXPR || test->code == GE_EXPR;
    return test->code == NE_EXPR || test->code == LT_EXPR || test->code == LE_EXPR;
}

static tree as_in_c(tree expression) {
    return expression && lang_GNU_CXX() ? folded_expression(bare_expression(expression)) : expression;
}

tree separate_copy(tree expression) {
    return lang_GNU_CXX() ? with_new_temporaries(expression) : unshare_expr(expression);
}

bool read_counted_loop(tree loop, loop_level *level, loop_test *test) {
    if (!read_increment(as_in_c(FOR_EXPR(loop)), level)) {
        error_at(EXPR_LOCATION(loop), "a marked loop must be counted: its increment must add a constant to one integer "
                                      "variable, as in %<i++%> or %<i -= 2%>");
        return false;
    }
    if (!read_test(as_in_c(FOR_COND(loop)), level, test)) {
        error_at(
            EXPR_LOCATION(loop),
            "a marked loop must be counted: its test must compare %qD with an integer bound, using %qs, %qs or %qs",
            level->index, level->downwards ? ">" : "<", level->downwards ? ">=" : "<=", "!=");
        return false;
    }
    return true;
}

static tree unsigned_type_of(unsigned bits) {
    return build_nonstandard_integer_type(bits, true);
}

tree count_iterations(const loop_level &level, const loop_test &test) {
    tree start = simplify_replace_tree(unshare_expr(test.side), level.index, level.first);
    tree bound = save_expr(separate_copy(test.bound));
    /* With != the index may wrap round on its way.  */
    tree type = unsigned_type_of(TYPE_PRECISION(TREE_TYPE(test.code == NE_EXPR ? level.index : test.side)));
    tree from = fold_convert(type, unshare_expr(start)), to = fold_convert(type, bound), one = build_one_cst(type);
    tree distance = level.downwards ? fold_build2(MINUS_EXPR, type, from, to) : fold_build2(MINUS_EXPR, type, to, from);
    if (test.code != LE_EXPR && test.code != GE_EXPR)
        distance = fold_build2(MINUS_EXPR, type, distance, one);
    tree stride = build_int_cstu(type, wi::abs(wi::to_wide(level.step)).to_uhwi());
    tree further = fold_convert(uint64_type_node, fold_build2(TRUNC_DIV_EXPR, type, distance, stride));
    return fold_build3(COND_EXPR, uint64_type_node, fold_build2(test.code, boolean_type_node, start, bound),
                       fold_build2(PLUS_EXPR, uint64_type_node, further, build_one_cst(uint64_type_node)),
                       build_zero_cst(uint64_type_node));
}

tree index_after(const loop_level &level, tree first, tree counter) {
    tree type = TYPE_PRECISION(TREE_TYPE(level.index)) <= 32 ? uint32_type_node : uint64_type_node;
    tree step = build_int_cst(type, wi::to_wide(level.step).to_shwi());
    tree moved = fold_build2(MULT_EXPR, type, fold_convert(type, counter), step);
    return fold_convert(TYPE_MAIN_VARIANT(TREE_TYPE(level.index)),
                        fold_build2(PLUS_EXPR, type, fold_convert(type, first), moved));
}

tree initial_value(tree statement, tree index) {
    if (!(statement = bare_expression(statement)))
        return NULL_TREE;
    if (TREE_CODE(statement) == DECL_EXPR && DECL_EXPR_DECL(statement) == index && !is_global_var(index))
        return as_in_c(DECL_INITIAL(index));
    bool assigns = TREE_CODE(statement) == MODIFY_EXPR || TREE_CODE(statement) == INIT_EXPR;
    return assigns && tree_strip_any_location_wrapper(TREE_OPERAND(statement, 0)) == index
               ? as_in_c(TREE_OPERAND(statement, 1))
               : NULL_TREE;
}
