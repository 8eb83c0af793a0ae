#include "gcc-compat.h"

#include "schedule/borders.h"

namespace {

/* A constant that is no larger is taken for the low border, and anything else for the high one.  */
const int WIDEST_BORDER = 16;

bool is_small(tree value) {
    return TREE_CODE(value) == INTEGER_CST && wi::to_widest(value) <= WIDEST_BORDER;
}

bool is_index(const progress &one, const progress &other) {
    return one.first && other.first && !other.step && (one.step || (one.follows_outer && !other.follows_outer));
}

bool tests_index(gimple *statement, class loop *loop) {
    if (is_a<gcond *>(statement))
        return follows_own_index(gimple_cond_lhs(statement), loop) ||
               follows_own_index(gimple_cond_rhs(statement), loop);
    tree_code operation = is_gimple_assign(statement) ? gimple_assign_rhs_code(statement) : ERROR_MARK;
    return (operation == MIN_EXPR || operation == MAX_EXPR || operation == TRUNC_MOD_EXPR ||
            TREE_CODE_CLASS(operation) == tcc_comparison) &&
           (follows_own_index(gimple_assign_rhs1(statement), loop) ||
            follows_own_index(gimple_assign_rhs2(statement), loop));
}

} // namespace

bool may_test_border(class loop *loop) {
    bool has_test = false;
    basic_block *blocks = get_loop_body(loop);
    for (unsigned i = 0; i < loop->num_nodes; i++)
        for (gimple_stmt_iterator place = gsi_start_bb(blocks[i]); !gsi_end_p(place); gsi_next(&place))
            if (!is_a<gcond *>(gsi_stmt(place)) || !loop_exits_from_bb_p(loop, blocks[i]))
                has_test |= tests_index(gsi_stmt(place), loop);
    free(blocks);
    return has_test;
}

/* A sum of two indices is a sign that this loop only visits the neighbours of one element.  */
void border_tests::note_index(const progress &index) {
    are_worth_removing |= index.step && !index.follows_outer;
}

/* Returns the comparison's value in the interior, or null.  */
tree border_tests::decide(tree_code relation, tree left, tree right) {
    progress index = tracker->of(left), border = tracker->of(right);
    if (!is_index(index, border)) {
        std::swap(index, border);
        relation = swap_tree_comparison(relation);
    }
    if (!is_index(index, border))
        return NULL_TREE;
    bool is_true = relation == EQ_EXPR || relation == NE_EXPR
                       ? relation == NE_EXPR
                       : (relation == GT_EXPR || relation == GE_EXPR) == is_small(border.first);
    tracker->require(index, is_true ? relation : invert_tree_comparison(relation, false), border.first);
    note_index(index);
    return constant_boolean_node(is_true, boolean_type_node);
}

void border_tests::visit_clamp(gassign *clamp) {
    tree index = gimple_assign_rhs1(clamp), border = gimple_assign_rhs2(clamp);
    if (!is_index(tracker->of(index), tracker->of(border)))
        std::swap(index, border);
    progress moving = tracker->of(index), fixed = tracker->of(border);
    if (!is_index(moving, fixed))
        return;
    tracker->require(moving, gimple_assign_rhs_code(clamp) == MIN_EXPR ? LE_EXPR : GE_EXPR, fixed.first);
    tracker->declare(gimple_assign_lhs(clamp), moving);
    outcomes.safe_push({.statement = clamp, .value = index, .offset = NULL_TREE});
    note_index(moving);
}

/* Until it wraps round, a remainder is the dividend less a fixed multiple.  */
void border_tests::visit_remainder(gassign *remainder) {
    tree dividend = gimple_assign_rhs1(remainder), type = TREE_TYPE(dividend);
    progress moving = tracker->of(dividend), period = tracker->of(gimple_assign_rhs2(remainder));
    if (!is_index(moving, period) || !moving.step || is_small(period.first))
        return;
    tree zero = build_zero_cst(type);
    tracker->require(period, GT_EXPR, zero);
    tracker->require(moving, GE_EXPR, zero);
    tree divisor = gimple_build(&tracker->code, MAX_EXPR, type, period.first, build_one_cst(type));
    progress rest = {.first = gimple_build(&tracker->code, TRUNC_MOD_EXPR, type, moving.first, divisor),
                     .step = moving.step,
                     .follows_outer = moving.follows_outer};
    tracker->require(rest, moving.step > 0 ? LT_EXPR : GE_EXPR, moving.step > 0 ? period.first : zero);
    tracker->declare(gimple_assign_lhs(remainder), rest);
    outcomes.safe_push(
        {.statement = remainder, .value = dividend, .offset = tracker->compute(MINUS_EXPR, moving.first, rest.first)});
    note_index(moving);
}

void border_tests::visit_assignment(gassign *assignment) {
    tree_code operation = gimple_assign_rhs_code(assignment);
    tree type = TREE_TYPE(gimple_assign_lhs(assignment));
    if (!INTEGRAL_TYPE_P(type))
        return;
    if (operation == MIN_EXPR || operation == MAX_EXPR)
        visit_clamp(assignment);
    if (operation == TRUNC_MOD_EXPR)
        visit_remainder(assignment);
    if (TREE_CODE_CLASS(operation) != tcc_comparison)
        return;
    if (tree value = decide(operation, gimple_assign_rhs1(assignment), gimple_assign_rhs2(assignment)))
        outcomes.safe_push(
            {.statement = assignment, .value = constant_boolean_node(integer_onep(value), type), .offset = NULL_TREE});
}

void border_tests::visit(basic_block block) {
    edge way_in = NULL, each;
    edge_iterator at;
    unsigned ways_in = 0;
    FOR_EACH_EDGE (each, at, block->preds)
        if (taken.contains(each)) {
            way_in = each;
            ways_in++;
        }
    if (!ways_in && block != loop->header)
        return;
    for (gphi_iterator phis = gsi_start_phis(block); ways_in == 1 && !gsi_end_p(phis); gsi_next(&phis))
        tracker->declare(gimple_phi_result(phis.phi()), tracker->of(PHI_ARG_DEF_FROM_EDGE(phis.phi(), way_in)));
    tree branch = NULL_TREE;
    for (gimple_stmt_iterator place = gsi_start_bb(block); !gsi_end_p(place); gsi_next(&place)) {
        if (gassign *assignment = dyn_cast<gassign *>(gsi_stmt(place)))
            visit_assignment(assignment);
        gcond *test = dyn_cast<gcond *>(gsi_stmt(place));
        if (!test || loop_exits_from_bb_p(loop, block))
            continue;
        branch = decide(gimple_cond_code(test), gimple_cond_lhs(test), gimple_cond_rhs(test));
        if (branch)
            outcomes.safe_push({.statement = test, .value = branch, .offset = NULL_TREE});
    }
    FOR_EACH_EDGE (each, at, block->succs)
        if (!branch || each->flags & (integer_onep(branch) ? EDGE_TRUE_VALUE : EDGE_FALSE_VALUE))
            taken.add(each);
}

/* Each block comes after all that lead to it, since the loop holds no other cycle.  */
border_tests::border_tests(class loop *loop, progress_tracker *tracker) : loop(loop), tracker(tracker) {
    auto_vec<int> order;
    order.safe_grow(n_basic_blocks_for_fn(cfun));
    auto_bitmap exits;
    bitmap_set_bit(exits, single_exit(loop)->dest->index);
    int count =
        rev_post_order_and_mark_dfs_back_seme(cfun, loop_preheader_edge(loop), exits, false, order.address(), NULL);
    for (int i = 0; i < count; i++)
        visit(BASIC_BLOCK_FOR_FN(cfun, order[i]));
}

void border_tests::remove() {
    for (const outcome &each : outcomes) {
        gimple_stmt_iterator place = gsi_for_stmt(each.statement);
        if (gcond *test = dyn_cast<gcond *>(each.statement))
            integer_onep(each.value) ? gimple_cond_make_true(test) : gimple_cond_make_false(test);
        else if (each.offset)
            gimple_assign_set_rhs_with_ops(&place, MINUS_EXPR, each.value, each.offset);
        else
            gimple_assign_set_rhs_from_tree(&place, each.value);
        update_stmt(gsi_stmt(place));
    }
}
