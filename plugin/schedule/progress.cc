#include "gcc-compat.h"

#include "schedule/progress.h"

namespace {

const progress UNKNOWN = {.first = NULL_TREE, .step = 0, .follows_outer = false};
const int DEEPEST_INDEX = 6;

bool is_plain_integer(tree type) {
    return TREE_CODE(type) == INTEGER_TYPE && TYPE_PRECISION(type) <= 64 && type_has_mode_precision_p(type);
}

/* For a PHI in a loop's header; 0 unless it is 1 or -1.  */
int step_of(gphi *phi) {
    tree next = PHI_ARG_DEF_FROM_EDGE(phi, loop_latch_edge(gimple_bb(phi)->loop_father));
    gassign *increment = TREE_CODE(next) == SSA_NAME ? safe_dyn_cast<gassign *>(SSA_NAME_DEF_STMT(next)) : NULL;
    if (!increment || gimple_assign_rhs_code(increment) != PLUS_EXPR ||
        gimple_assign_rhs1(increment) != gimple_phi_result(phi))
        return 0;
    return integer_onep(gimple_assign_rhs2(increment)) ? 1 : integer_all_onesp(gimple_assign_rhs2(increment)) ? -1 : 0;
}

bool follows_index_of(tree value, class loop *loop, int depth = 0) {
    if (!value || TREE_CODE(value) != SSA_NAME || depth > DEEPEST_INDEX)
        return false;
    gimple *definition = SSA_NAME_DEF_STMT(value);
    if (gphi *phi = dyn_cast<gphi *>(definition))
        return gimple_bb(phi) == loop->header && step_of(phi);
    tree_code operation = is_gimple_assign(definition) ? gimple_assign_rhs_code(definition) : ERROR_MARK;
    return (operation == PLUS_EXPR || operation == MINUS_EXPR || CONVERT_EXPR_CODE_P(operation)) &&
           (follows_index_of(gimple_assign_rhs1(definition), loop, depth + 1) ||
            follows_index_of(gimple_assign_rhs2(definition), loop, depth + 1));
}

bool follows_outer_index(tree value, class loop *loop) {
    while ((loop = loop_outer(loop)))
        if (follows_index_of(value, loop))
            return true;
    return false;
}

} // namespace

bool follows_own_index(tree value, class loop *loop) {
    return follows_index_of(value, loop) && !follows_outer_index(value, loop);
}

tree progress_tracker::compute(tree_code operation, tree left, tree right) {
    tree type = unsigned_type_for(TREE_TYPE(left));
    tree one = gimple_convert(&code, type, left), other = gimple_convert(&code, type, right);
    return gimple_convert(&code, TREE_TYPE(left), gimple_build(&code, operation, type, one, other));
}

tree progress_tracker::distance(tree from, tree to, int step) {
    tree difference = step > 0 ? compute(MINUS_EXPR, to, from) : compute(MINUS_EXPR, from, to);
    return gimple_convert(&code, unsigned_type_for(TREE_TYPE(from)), difference);
}

void progress_tracker::limit_to(tree iterations) {
    tree wide = gimple_convert(&code, uint64_type_node, iterations);
    further = gimple_build(&code, MIN_EXPR, uint64_type_node, further, wide);
}

void progress_tracker::prevent_wrapping(const progress &moving) {
    tree type = TREE_TYPE(moving.first);
    if (!moving.step)
        return;
    wide_int end = moving.step > 0 ? wi::max_value(type) : wi::min_value(type);
    limit_to(distance(moving.first, wide_int_to_tree(type, end), moving.step));
}

void progress_tracker::require(const progress &moving, tree_code relation, tree fixed) {
    tree test = gimple_build(&code, relation, boolean_type_node, moving.first, fixed);
    holds = gimple_build(&code, BIT_AND_EXPR, boolean_type_node, holds, test);
    if (!moving.step)
        return;
    bool is_below = relation == LT_EXPR || relation == LE_EXPR;
    if (relation != NE_EXPR && is_below != (moving.step > 0))
        return prevent_wrapping(moving);
    tree room = distance(moving.first, fixed, moving.step);
    bool may_meet = relation == LE_EXPR || relation == GE_EXPR;
    limit_to(may_meet ? room : compute(MINUS_EXPR, room, integer_one_node));
}

progress progress_tracker::of_carried(gphi *phi) {
    int step = step_of(phi);
    progress start = step ? of(PHI_ARG_DEF_FROM_EDGE(phi, loop_preheader_edge(loop))) : UNKNOWN;
    return {.first = start.first, .step = step, .follows_outer = start.follows_outer};
}

progress progress_tracker::of_computed(gassign *assignment) {
    tree_code operation = gimple_assign_rhs_code(assignment);
    tree type = TREE_TYPE(gimple_assign_lhs(assignment));
    bool converts = CONVERT_EXPR_CODE_P(operation) || operation == SSA_NAME;
    if (!converts && operation != PLUS_EXPR && operation != MINUS_EXPR && operation != MULT_EXPR)
        return UNKNOWN;
    progress left = of(gimple_assign_rhs1(assignment));
    if (!left.first)
        return UNKNOWN;
    if (converts) {
        if (TYPE_PRECISION(type) > TYPE_PRECISION(TREE_TYPE(left.first)))
            prevent_wrapping(left);
        return {
            .first = gimple_convert(&code, type, left.first), .step = left.step, .follows_outer = left.follows_outer};
    }
    progress right = of(gimple_assign_rhs2(assignment));
    int step = operation == MINUS_EXPR ? left.step - right.step : left.step + right.step;
    if (!right.first || abs(step) > 1 || (operation == MULT_EXPR && (left.step || right.step)))
        return UNKNOWN;
    return {.first = compute(operation, left.first, right.first),
            .step = step,
            .follows_outer = left.follows_outer || right.follows_outer};
}

progress progress_tracker::of(tree value) {
    if (!is_plain_integer(TREE_TYPE(value)))
        return UNKNOWN;
    if (TREE_CODE(value) == INTEGER_CST)
        return {.first = value, .step = 0, .follows_outer = false};
    if (TREE_CODE(value) != SSA_NAME || SSA_NAME_OCCURS_IN_ABNORMAL_PHI(value) || ssa_undefined_value_p(value))
        return UNKNOWN;
    if (progress *known = found.get(value))
        return *known;
    gimple *definition = SSA_NAME_DEF_STMT(value);
    basic_block block = gimple_bb(definition);
    progress result = UNKNOWN;
    if (!block || !flow_bb_inside_loop_p(loop, block))
        result = {.first = value, .step = 0, .follows_outer = follows_outer_index(value, loop)};
    else if (gassign *assignment = dyn_cast<gassign *>(definition))
        result = of_computed(assignment);
    else if (is_a<gphi *>(definition) && block == loop->header)
        result = of_carried(as_a<gphi *>(definition));
    found.put(value, result);
    return result;
}
