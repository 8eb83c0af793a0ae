/* Variables that step with a loop, and the number of its iterations. */
#include "gcc-compat.h"

#include "effects/footprints/expressions.h"
#include "effects/region.h"

static const unsigned LONGEST_COPY = 4;

static bool is_copy(gimple *statement) {
    return statement && is_gimple_assign(statement) && is_gimple_reg(gimple_assign_rhs1(statement)) &&
           (gimple_assign_single_p(statement) || gimple_assign_cast_p(statement));
}

bool expression_reader::is_copy_of(tree operand, tree variable, gimple *use) {
    for (unsigned length = 0; operand != variable; length++) {
        use = single_definition(flow, operand, use);
        if (use && gimple_assign_load_p(use) && is_iterator_variable(variable))
            return get_base_address(gimple_assign_rhs1(use)) == variable;
        if (length == LONGEST_COPY || !is_copy(use))
            return false;
        operand = gimple_assign_rhs1(use);
    }
    return true;
}

/* What the statement adds to the variable; null if it does something else. */
tree expression_reader::step_of(tree variable, gimple *statement) {
    for (unsigned length = 0; length < LONGEST_COPY && is_copy(statement); length++)
        statement = single_definition(flow, gimple_assign_rhs1(statement), statement);
    tree_code code = statement && is_gimple_assign(statement) ? gimple_assign_rhs_code(statement) : ERROR_MARK;
    if (code != PLUS_EXPR && code != POINTER_PLUS_EXPR && code != MINUS_EXPR)
        return NULL_TREE;
    tree first = gimple_assign_rhs1(statement), second = gimple_assign_rhs2(statement);
    if (code == PLUS_EXPR && !is_copy_of(first, variable, statement))
        std::swap(first, second);
    if (!is_copy_of(first, variable, statement) || is_copy_of(second, variable, statement))
        return NULL_TREE;
    if (TREE_CODE(second) == INTEGER_CST)
        return ssize_int(code == MINUS_EXPR ? -int_cst_value(second) : int_cst_value(second));
    tree step = build_conversion(ssizetype, value_of(second, statement));
    return code == MINUS_EXPR ? build1(NEGATE_EXPR, ssizetype, step) : step;
}

static bool is_in_loop(const gimple *statement, const class loop *loop) {
    return statement && flow_bb_inside_loop_p(loop, gimple_bb(statement));
}

/* The one assignment that the loop makes, if it makes it once in each iteration. */
static gimple *only_increment(definitions *flow, tree variable, class loop *loop) {
    gimple *increment = NULL;
    for (gimple *assignment : assignments_of(flow, variable)) {
        if (!is_in_loop(assignment, loop))
            continue;
        if (increment || gimple_bb(assignment)->loop_father != loop)
            return NULL;
        increment = assignment;
    }
    for (edge step : predecessors(loop->header))
        if (increment && flow_bb_inside_loop_p(loop, step->src) &&
            !dominated_by_p(CDI_DOMINATORS, step->src, gimple_bb(increment)))
            return NULL;
    return increment;
}

/* The innermost loop around `use` that holds one of the assignments. */
static class loop *stepping_loop(gimple *use, const vec<definition> &found) {
    for (class loop *loop = gimple_bb(use)->loop_father; loop && loop_outer(loop); loop = loop_outer(loop))
        for (const definition &source : found)
            if (is_in_loop(source.statement, loop))
                return loop->header ? loop : NULL;
    return NULL;
}

/* Whether the variable gets that value again each time that the loop begins. */
static bool restarts(const gimple *start, const class loop *loop) {
    if (!start)
        return loop_depth(loop) == 1;
    return is_in_loop(start, loop_outer(loop)) && dominated_by_p(CDI_DOMINATORS, loop->header, gimple_bb(start));
}

static bool is_carried(const vec<definition> &found) {
    for (const definition &source : found)
        if (source.carried)
            return true;
    return false;
}

tree expression_reader::induction_at(tree variable, gimple *use, const vec<definition> &found) {
    class loop *loop = stepping_loop(use, found);
    gimple *increment = loop ? only_increment(flow, variable, loop) : NULL;
    bool is_iterator = is_iterator_variable(variable);
    tree step = increment ? step_of(variable, increment) : NULL_TREE;
    if (!step || (is_iterator && (loop == item_loop || is_beyond_reach(increment) || is_carried(found))))
        return NULL_TREE;
    auto_vec<gimple *, 2> starts;
    for (const definition &source : found)
        if (source.statement != increment && !starts.contains(source.statement))
            starts.safe_push(source.statement);
    if (loop == item_loop && !starts.is_empty())
        return build_offset(variable, build2(MULT_EXPR, ssizetype, item_counter(), step));
    if (starts.length() != 1 || !restarts(starts[0], loop) || (!starts[0] && TREE_CODE(variable) != PARM_DECL))
        return NULL_TREE;
    tree start = is_iterator ? iterator_given_by(variable, starts[0]) : starts[0] ? assigned_by(starts[0]) : variable;
    if (!start)
        return NULL_TREE;
    tree counter = counter_of(loop, use);
    return build_offset(start, integer_onep(step) ? counter : build2(MULT_EXPR, ssizetype, counter, step));
}

/* For `node = node->parent`, the offset of that member; otherwise null. */
tree expression_reader::link_followed_by(tree variable, gimple *statement) {
    for (unsigned length = 0; length < LONGEST_COPY && is_copy(statement); length++)
        statement = single_definition(flow, gimple_assign_rhs1(statement), statement);
    tree link = statement && gimple_assign_load_p(statement) ? gimple_assign_rhs1(statement) : NULL_TREE;
    tree node = link && TREE_CODE(link) == COMPONENT_REF ? TREE_OPERAND(link, 0) : NULL_TREE;
    if (!node || TREE_CODE(node) != MEM_REF || !integer_zerop(TREE_OPERAND(node, 1)) ||
        !is_copy_of(TREE_OPERAND(node, 0), variable, statement))
        return NULL_TREE;
    tree offset = byte_position(TREE_OPERAND(link, 1));
    return TREE_CODE(offset) == INTEGER_CST ? offset : NULL_TREE;
}

/* A pointer that is only ever moved on, as in `if (wanted) *out++ = c`, stays near its start. */
tree expression_reader::moved_from_start(tree variable) {
    tree unknown = unknown_value(TREE_TYPE(variable));
    if (!POINTER_TYPE_P(TREE_TYPE(variable)))
        return unknown;
    tree start = TREE_CODE(variable) == PARM_DECL ? variable : NULL_TREE;
    tree link = NULL_TREE;
    for (gimple *assignment : assignments_of(flow, variable)) {
        if (step_of(variable, assignment))
            continue;
        tree followed = link_followed_by(variable, assignment);
        if (followed ? link && !tree_int_cst_equal(link, followed) : start != NULL_TREE)
            return unknown;
        link = followed ? followed : link;
        start = followed ? start : assigned_by(assignment);
    }
    if (!start)
        return unknown;
    start = build_conversion(TREE_TYPE(variable), start);
    return link ? build2(LIST_EXPR, TREE_TYPE(variable), start, link) : build_offset(start, unknown_value(sizetype));
}

/* The number of iterations */

static bool is_same_counter(const_tree node, const_tree counter) {
    return TREE_CODE(node) == RANGE_EXPR && tree_int_cst_equal(TREE_OPERAND(node, 0), TREE_OPERAND(counter, 0));
}

static tree sum_of(tree_code code, tree first, tree second) {
    if (!first || !second)
        return NULL_TREE;
    if (integer_zerop(second) && code != MULT_EXPR)
        return first;
    if (integer_onep(first) && code == MULT_EXPR)
        return second;
    bool is_constant = CONSTANT_CLASS_P(first) && CONSTANT_CLASS_P(second);
    return is_constant ? size_binop(code, first, second) : build2(code, ssizetype, first, second);
}

/* By how much the expression grows in each iteration; null unless that is always the same. */
static tree slope_of(tree expression, tree counter) {
    auto counts = [&](tree part) { return has_node(part, [&](tree node) { return is_same_counter(node, counter); }); };
    if (!counts(expression))
        return ssize_int(0);
    if (is_same_counter(expression, counter))
        return ssize_int(1);
    tree first = TREE_OPERAND(expression, 0);
    switch (TREE_CODE(expression)) {
    CASE_CONVERT:
    case WITH_SIZE_EXPR:
        return slope_of(first, counter);
    case PLUS_EXPR:
    case POINTER_PLUS_EXPR:
    case MINUS_EXPR:
        return sum_of(TREE_CODE(expression) == MINUS_EXPR ? MINUS_EXPR : PLUS_EXPR, slope_of(first, counter),
                      slope_of(TREE_OPERAND(expression, 1), counter));
    case MULT_EXPR:
        return counts(TREE_OPERAND(expression, 1)) ? NULL_TREE
                                                   : sum_of(MULT_EXPR, slope_of(first, counter),
                                                            build_conversion(ssizetype, TREE_OPERAND(expression, 1)));
    default:
        return NULL_TREE;
    }
}

/* C++ compares iterators in a function, whose result it then tests, and since C++20 negates. */
static void look_into_truth_value(tree_code *code, tree *first, tree *second) {
    while (integer_zerop(*second) && (*code == NE_EXPR || *code == EQ_EXPR)) {
        tree value = *first;
        while (CONVERT_EXPR_P(value))
            value = TREE_OPERAND(value, 0);
        if (TREE_CODE(value) == BIT_NOT_EXPR && TYPE_PRECISION(TREE_TYPE(value)) == 1) {
            *code = invert_tree_comparison(*code, false);
            *first = TREE_OPERAND(value, 0);
            continue;
        }
        if (!COMPARISON_CLASS_P(value))
            return;
        *code = *code == NE_EXPR ? TREE_CODE(value) : invert_tree_comparison(TREE_CODE(value), false);
        *first = TREE_OPERAND(value, 0);
        *second = TREE_OPERAND(value, 1);
    }
}

/* How often the test lets the loop go on; null if that is unknown. */
tree expression_reader::count_by_test(edge exit, tree counter) {
    gcond *test = safe_dyn_cast<gcond *>(gsi_stmt(gsi_last_bb(exit->src)));
    if (!test || FLOAT_TYPE_P(TREE_TYPE(gimple_cond_lhs(test))))
        return NULL_TREE;
    tree_code stays = gimple_cond_code(test);
    if (exit->flags & EDGE_TRUE_VALUE)
        stays = invert_tree_comparison(stays, false);
    tree low = value_of(gimple_cond_lhs(test), test), high = value_of(gimple_cond_rhs(test), test);
    look_into_truth_value(&stays, &low, &high);
    low = build_conversion(ssizetype, low);
    high = build_conversion(ssizetype, high);
    tree slope = sum_of(MINUS_EXPR, slope_of(low, counter), slope_of(high, counter));
    if (!slope || integer_zerop(slope) || stays == EQ_EXPR)
        return NULL_TREE;
    bool falls = CONSTANT_CLASS_P(slope) && tree_int_cst_sgn(slope) < 0;
    if (stays == GT_EXPR || stays == GE_EXPR || (stays == NE_EXPR && falls)) {
        std::swap(low, high);
        slope = sum_of(MINUS_EXPR, ssize_int(0), slope);
    }
    tree distance = rewritten(build2(MINUS_EXPR, ssizetype, high, low), [&](tree node) {
        return is_same_counter(node, counter) ? ssize_int(0) : simplified(node);
    });
    if ((CONSTANT_CLASS_P(slope) && tree_int_cst_sgn(slope) < 0) || has_node(distance, is_unknown))
        return NULL_TREE;
    if (stays == LE_EXPR || stays == GE_EXPR)
        distance = sum_of(PLUS_EXPR, distance, ssize_int(1));
    if (integer_onep(slope))
        return distance;
    return build2(TRUNC_DIV_EXPR, ssizetype, sum_of(PLUS_EXPR, distance, sum_of(MINUS_EXPR, slope, ssize_int(1))),
                  slope);
}

static bool is_fatal(basic_block block) {
    for (unsigned length = 0; length < LONGEST_COPY && single_succ_p(block); length++)
        block = single_succ(block);
    return block->index != EXIT_BLOCK && !EDGE_COUNT(block->succs);
}

bool is_in_each_iteration(basic_block block, class loop *loop) {
    for (edge step : predecessors(loop->header))
        if (flow_bb_inside_loop_p(loop, step->src) && !dominated_by_p(CDI_DOMINATORS, step->src, block))
            return false;
    return block->loop_father == loop;
}

/* Code before the loop's test runs once more than the code after it. */
tree expression_reader::counter_of(class loop *loop, gimple *use) {
    static int last_number;
    if (!counters.get(loop)) {
        tree counter = build2(RANGE_EXPR, ssizetype, ssize_int(++last_number), integer_zero_node);
        loop_counters made = {.in_body = counter, .in_test = copy_node(counter), .tests = vNULL};
        counters.put(loop, made);
        tree count = NULL_TREE;
        bool ends_early = false;
        auto_vec<edge> exits = get_loop_exit_edges(loop);
        for (edge exit : exits) {
            tree by_test = is_in_each_iteration(exit->src, loop) ? count_by_test(exit, counter) : NULL_TREE;
            ends_early |= !by_test && !is_fatal(exit->dest);
            if (!by_test)
                continue;
            count = count ? build2(MIN_EXPR, ssizetype, count, by_test) : by_test;
            made.tests.safe_push(EDGE_SUCC(exit->src, EDGE_SUCC(exit->src, 0) == exit));
        }
        TREE_OPERAND(made.in_body, 1) = count ? count : error_mark_node;
        TREE_OPERAND(made.in_test, 1) =
            count ? sum_of(PLUS_EXPR, build2(MAX_EXPR, ssizetype, count, ssize_int(0)), ssize_int(1)) : error_mark_node;
        TREE_PRIVATE(made.in_body) = ends_early;
        TREE_PRIVATE(made.in_test) = ends_early;
        counters.put(loop, made);
    }
    const loop_counters &known = *counters.get(loop);
    for (edge stays : known.tests)
        if (!single_pred_p(stays->dest) || !dominated_by_p(CDI_DOMINATORS, gimple_bb(use), stays->dest))
            return known.in_test;
    return known.tests.is_empty() ? known.in_test : known.in_body;
}
