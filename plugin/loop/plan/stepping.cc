#include "gcc-compat.h"

#include "effects/points-to/pointers.h"
#include "effects/region.h"
#include "emit/code.h"
#include "loop/plan/body.h"
#include "loop/plan/stepping.h"
#include "syntax/markers.h"
#include "emit/exceptions.h"

static const unsigned DEEPEST_EXPRESSION = 16;

namespace {

/* A *distance* is how far a variable has moved: an expression of type ssizetype that is the same in every iteration of
   the marked loop, or null if there is none.  */
struct stepping_loop {
    const loop_nest *nest;
    region body;
    definitions flow{cfun};
    hash_set<tree> assigned;
    function_analysis *analysis = NULL; /* once a load needs it */

    bool may_change(gimple *load);
    tree invariant(tree operand, gimple *use, unsigned depth = 0);
    tree assigned_by(gimple *statement, unsigned depth);
    tree moved_in(basic_block block, tree variable);
    tree trips_of(class loop *inner, edge exit);
};

/* From the start of one block, without going round its loop.  */
struct distances {
    stepping_loop *marked;
    tree variable;
    basic_block start;
    hash_map<basic_block, tree> known;

    distances(stepping_loop *marked, tree variable, basic_block start)
        : marked(marked), variable(variable), start(start) {}
    tree at(basic_block block);
    tree along(edge step);
    tree through(class loop *inner, edge exit);
    tree round(class loop *own);
};

} // namespace

static tree operate(tree_code code, tree left, tree right) {
    return left && right ? fold_build2(code, ssizetype, fold_convert(ssizetype, left), fold_convert(ssizetype, right))
                         : NULL_TREE;
}

static bool is_word_type(tree type) {
    return (POINTER_TYPE_P(type) || TREE_CODE(type) == INTEGER_TYPE) && TYPE_PRECISION(type) <= POINTER_SIZE &&
           !TYPE_VOLATILE(type) && !TYPE_ATOMIC(type);
}

bool stepping_loop::may_change(gimple *load) {
    if (!analysis)
        analysis = analyze_function(vNULL);
    HOST_WIDE_INT distance;
    for (const effect &read : effects_of(analysis, load).accesses)
        for (basic_block block : body.blocks)
            for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
                for (const effect &made : effects_of(analysis, gsi_stmt(at)).accesses)
                    if (made.kind != ACCESS_READ &&
                        may_share(made.base, made.bytes, read.base, read.bytes, false, &distance))
                        return true;
    return false;
}

/* A member of a variable, or of what a pointer from outside the loop points to.  */
static bool is_plain_place(tree reference, hash_set<tree> *assigned) {
    while (TREE_CODE(reference) == COMPONENT_REF && !TREE_OPERAND(reference, 2))
        reference = TREE_OPERAND(reference, 0);
    tree variable = TREE_CODE(reference) == MEM_REF ? TREE_OPERAND(reference, 0) : reference;
    return DECL_P(variable) && !assigned->contains(variable);
}

tree stepping_loop::invariant(tree operand, gimple *use, unsigned depth) {
    if (TREE_CODE(operand) == INTEGER_CST)
        return operand;
    if (!is_word_type(TREE_TYPE(operand)) || TREE_THIS_VOLATILE(operand) || depth == DEEPEST_EXPRESSION)
        return NULL_TREE;
    if (!is_gimple_reg(operand))
        return is_plain_place(operand, &assigned) && !may_change(use) ? operand : NULL_TREE;
    if (!assigned.contains(operand))
        return operand;
    return assigned_by(single_definition(&flow, operand, use), depth);
}

tree stepping_loop::assigned_by(gimple *statement, unsigned depth) {
    gassign *definition = safe_dyn_cast<gassign *>(statement);
    if (!definition || !region_has(&body, gimple_bb(definition)) || gimple_num_ops(definition) > 3)
        return NULL_TREE;
    tree type = TREE_TYPE(gimple_assign_lhs(definition));
    tree first = invariant(gimple_assign_rhs1(definition), definition, depth + 1),
         second = gimple_assign_rhs2(definition);
    if (!first || gimple_assign_single_p(definition))
        return first;
    if (!second)
        return fold_build1(gimple_assign_rhs_code(definition), type, first);
    second = invariant(second, definition, depth + 1);
    return second ? fold_build2(gimple_assign_rhs_code(definition), type, first, second) : NULL_TREE;
}

tree stepping_loop::moved_in(basic_block block, tree variable) {
    hash_map<tree, tree> ahead; /* of the variable's value at the start of the block */
    ahead.put(variable, ssize_int(0));
    auto distance_of = [&](tree operand) { return ahead.get(operand) ? *ahead.get(operand) : NULL_TREE; };
    for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at)) {
        gimple *statement = gsi_stmt(at);
        tree target = gimple_get_lhs(statement), result = NULL_TREE;
        if (!target || !DECL_P(target) || (target != variable && !is_gimple_reg(target)))
            continue;
        tree_code code = is_gimple_assign(statement) ? gimple_assign_rhs_code(statement) : CALL_EXPR;
        tree first = code == CALL_EXPR ? NULL_TREE : gimple_assign_rhs1(statement);
        tree second = code == CALL_EXPR ? NULL_TREE : gimple_assign_rhs2(statement);
        if (code == PLUS_EXPR && !distance_of(first))
            std::swap(first, second);
        bool keeps_bits = first && is_word_type(TREE_TYPE(target)) &&
                          TYPE_PRECISION(TREE_TYPE(target)) >= TYPE_PRECISION(TREE_TYPE(variable));
        if (keeps_bits && (gimple_assign_single_p(statement) || CONVERT_EXPR_CODE_P(code)))
            result = distance_of(first);
        else if (keeps_bits && distance_of(first) &&
                 (code == PLUS_EXPR || code == POINTER_PLUS_EXPR || code == MINUS_EXPR))
            result =
                operate(code == MINUS_EXPR ? MINUS_EXPR : PLUS_EXPR, distance_of(first), invariant(second, statement));
        ahead.put(target, result);
    }
    return distance_of(variable);
}

static tree value_on_entry(stepping_loop *marked, class loop *inner, tree index) {
    if (EDGE_COUNT(inner->header->preds) != 2)
        return NULL_TREE;
    basic_block block = get_immediate_dominator(CDI_DOMINATORS, inner->header);
    for (; region_has(&marked->body, block); block = single_pred(block)) {
        for (gimple_stmt_iterator at = gsi_last_bb(block); !gsi_end_p(at); gsi_prev(&at))
            if (gimple_get_lhs(gsi_stmt(at)) == index)
                return marked->assigned_by(gsi_stmt(at), 0);
        if (!single_pred_p(block))
            break;
    }
    return NULL_TREE;
}

/* Of `for (x = first; x < bound; x += step)` and its relatives.  */
tree stepping_loop::trips_of(class loop *inner, edge exit) {
    gcond *test = safe_dyn_cast<gcond *>(gsi_stmt(gsi_last_bb(inner->header)));
    if (!test || exit->src != inner->header || !INTEGRAL_TYPE_P(TREE_TYPE(gimple_cond_lhs(test))))
        return NULL_TREE;
    tree_code code =
        exit->flags & EDGE_TRUE_VALUE ? invert_tree_comparison(gimple_cond_code(test), false) : gimple_cond_code(test);
    tree index = gimple_cond_lhs(test), bound = invariant(gimple_cond_rhs(test), test);
    if (!bound) {
        index = gimple_cond_rhs(test);
        bound = invariant(gimple_cond_lhs(test), test);
        code = swap_tree_comparison(code);
    }
    gimple *conversion = DECL_P(index) && DECL_ARTIFICIAL(index) ? single_definition(&flow, index, test) : NULL;
    if (conversion && gimple_assign_cast_p(conversion) &&
        TYPE_PRECISION(TREE_TYPE(index)) >= TYPE_PRECISION(TREE_TYPE(gimple_assign_rhs1(conversion))))
        index = gimple_assign_rhs1(conversion);
    tree step =
        bound && DECL_P(index) && is_gimple_reg(index) ? distances(this, index, inner->header).round(inner) : NULL_TREE;
    tree in_test = step ? moved_in(inner->header, index) : NULL_TREE;
    if (!in_test || TREE_CODE(step) != INTEGER_CST || !integer_zerop(in_test))
        return NULL_TREE;
    HOST_WIDE_INT stride = sext_hwi(int_cst_value(step), TYPE_PRECISION(TREE_TYPE(index)));
    bool goes_up = code == LT_EXPR || code == LE_EXPR, goes_down = code == GT_EXPR || code == GE_EXPR;
    tree first = value_on_entry(this, inner, index);
    if (!first || !(code == NE_EXPR ? absu_hwi(stride) == 1 : stride > 0 ? goes_up : stride < 0 && goes_down))
        return NULL_TREE;
    first = fold_convert(TREE_TYPE(bound), first);
    tree length = stride > 0 ? operate(MINUS_EXPR, bound, first) : operate(MINUS_EXPR, first, bound);
    length = operate(PLUS_EXPR, length, ssize_int(absu_hwi(stride) - (code != LE_EXPR && code != GE_EXPR)));
    return operate(TRUNC_DIV_EXPR, operate(MAX_EXPR, length, ssize_int(0)), ssize_int(absu_hwi(stride)));
}

/* All ways to the block must agree.  */
tree distances::at(basic_block block) {
    if (block == start)
        return ssize_int(0);
    if (tree *found = known.get(block))
        return *found;
    known.put(block, NULL_TREE);
    tree result = NULL_TREE;
    for (edge step : predecessors(block)) {
        if (dominated_by_p(CDI_DOMINATORS, step->src, block) || (lang_GNU_CXX() && ends_iteration_early(step->src)))
            continue;
        tree distance = along(step);
        if (!distance || (result && !operand_equal_p(result, distance, 0)))
            return NULL_TREE;
        result = distance;
    }
    known.put(block, result);
    return result;
}

tree distances::along(edge step) {
    class loop *common = find_common_loop(step->src->loop_father, step->dest->loop_father);
    if (step->src->loop_father != common)
        return through(superloop_at_depth(step->src->loop_father, loop_depth(common) + 1), step);
    return operate(PLUS_EXPR, at(step->src), marked->moved_in(step->src, variable));
}

static bool assigns_in(class loop *inner, tree variable) {
    for (gimple *statement : statements_of(cfun))
        if (gimple_get_lhs(statement) == variable && flow_bb_inside_loop_p(inner, gimple_bb(statement)))
            return true;
    return false;
}

tree distances::through(class loop *inner, edge exit) {
    tree before = at(inner->header);
    if (!before || !assigns_in(inner, variable))
        return before;
    tree each = distances(marked, variable, inner->header).round(inner);
    tree all = operate(MULT_EXPR, marked->trips_of(inner, exit), each);
    return operate(PLUS_EXPR, before, operate(PLUS_EXPR, all, marked->moved_in(inner->header, variable)));
}

tree distances::round(class loop *own) {
    tree result = NULL_TREE;
    for (edge step : predecessors(own->header)) {
        tree distance = flow_bb_inside_loop_p(own, step->src) ? along(step) : result;
        if (flow_bb_inside_loop_p(own, step->src) && (!distance || (result && !operand_equal_p(result, distance, 0))))
            return NULL_TREE;
        result = distance;
    }
    return result;
}

/* Changing the loop */

static tree value_before_loop(basic_block before, tree value, const char *name) {
    if (CONSTANT_CLASS_P(value))
        return value;
    tree variable = new_variable(TYPE_MAIN_VARIANT(TREE_TYPE(value)), name);
    gimple_stmt_iterator at = gsi_last_bb(before);
    gsi_insert_seq_before(&at, lower_statement(build2(MODIFY_EXPR, TREE_TYPE(variable), variable, unshare_expr(value))),
                          GSI_SAME_STMT);
    return variable;
}

/* A rank's share starts somewhere else than the loop does, so this keeps its own copy of each first index.  */
static tree iteration_number(const loop_nest *nest, basic_block before) {
    tree number = ssize_int(0);
    for (unsigned d = 0; d < nest->depth; d++) {
        const loop_level &level = nest->levels[d];
        tree first = value_before_loop(before, level.first, "first");
        tree step = ssize_int(sext_hwi(int_cst_value(level.step), TYPE_PRECISION(TREE_TYPE(level.index))));
        number = operate(MULT_EXPR, number, d ? value_before_loop(before, level.count, "count") : size_one_node);
        number = operate(PLUS_EXPR, number, operate(EXACT_DIV_EXPR, operate(MINUS_EXPR, level.index, first), step));
    }
    return number;
}

static tree find_risk(tree *slot, int *, void *) {
    bool divides = TREE_CODE(*slot) == TRUNC_DIV_EXPR || TREE_CODE(*slot) == TRUNC_MOD_EXPR;
    return TREE_CODE(*slot) == MEM_REF || (divides && !CONSTANT_CLASS_P(TREE_OPERAND(*slot, 1))) ? *slot : NULL_TREE;
}

/* What could fault is worked out only if the loop runs.  */
static void compute_from_index(const loop_nest *nest, basic_block before, basic_block entry, tree variable, tree step) {
    tree type = TYPE_MAIN_VARIANT(TREE_TYPE(variable));
    tree start = value_before_loop(before, variable, name_of(variable));
    if (!walk_tree(&step, find_risk, NULL, NULL))
        step = value_before_loop(before, step, "step");
    tree distance = operate(MULT_EXPR, iteration_number(nest, before), unshare_expr(step));
    tree value = POINTER_TYPE_P(type) ? fold_build_pointer_plus(start, distance)
                                      : fold_convert(type, build2(PLUS_EXPR, sizetype, fold_convert(sizetype, start),
                                                                  fold_convert(sizetype, distance)));
    gimple_seq code = lower_statement(build2(MODIFY_EXPR, type, variable, value));
    annotate_all_with_location(code, nest->mark->location);
    gimple_stmt_iterator at = gsi_after_labels(split_edge(single_succ_edge(entry)));
    gsi_insert_seq_before(&at, code, GSI_SAME_STMT);
}

static bool may_step(const loop_nest *nest, tree variable) {
    for (unsigned d = 0; d < nest->depth; d++)
        if (nest->levels[d].index == variable || nest->levels[d].may_wrap)
            return false;
    return !DECL_ARTIFICIAL(variable) && is_word_type(TREE_TYPE(variable)) && !TREE_ADDRESSABLE(variable) &&
           !TREE_THIS_VOLATILE(variable) && !nest->mark->locals->contains(variable) &&
           !clause_naming(nest->mark, variable) && !nest->range_variables.contains(variable);
}

void compute_stepping_variables(const annotation *mark) {
    basic_block before = find_marker(mark, MARKER_BEGIN), entry = find_marker(mark, MARKER_BODY),
                next = find_marker(mark, MARKER_NEXT);
    stepping_loop marked;
    marked.nest = nest_of(mark);
    if (!before || !entry || !next || !find_region(&marked.body, entry, mark, MARKER_NEXT))
        return;
    prepare_cfg();
    auto_vec<tree> variables;
    for (unsigned d = 0; d < marked.nest->depth; d++)
        marked.assigned.add(marked.nest->levels[d].index);
    for (basic_block block : marked.body.blocks)
        for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at)) {
            tree target = gimple_get_lhs(gsi_stmt(at));
            if (target && DECL_P(target) && !marked.assigned.add(target) && may_step(marked.nest, target))
                variables.safe_push(target);
        }
    auto_vec<tree> steps;
    for (tree variable : variables)
        steps.safe_push(distances(&marked, variable, entry).at(next));
    if (marked.analysis)
        free_analysis(marked.analysis);
    free_dominance_info(CDI_DOMINATORS);
    input_location = mark->location;
    for (unsigned i = 0; i < variables.length(); i++)
        if (steps[i])
            compute_from_index(marked.nest, before, entry, variables[i], steps[i]);
}
