/* Only operands whose order C leaves open are moved: `a + f(x)` becomes `(t = f(x), a + t)`. */
#include "gcc-compat.h"

#include "stream/plan/hoist.h"
#include "syntax/stages.h"

namespace {

struct hoisting {
    const annotation *stream;
    tree late_stage;
    hash_map<tree, bool> sequences; /* those seen, which may be shared, and whether they hold a stage call */
};

} // namespace

/* Each of these functions returns whether it has met a stage call. */
static bool order_whole(hoisting *state, tree *slot);

static bool is_stage_call(const hoisting *state, const_tree node) {
    tree callee = TREE_CODE(node) == CALL_EXPR ? get_callee_fndecl(node) : NULL_TREE;
    return callee && (callee == state->late_stage || is_stage_of(state->stream, callee));
}

/* C++ sets the order of most other operands. */
static bool is_arithmetic(const_tree node) {
    if (TREE_CODE(node) == LSHIFT_EXPR || TREE_CODE(node) == RSHIFT_EXPR)
        return false;
    return !EXPR_P(node) || UNARY_CLASS_P(node) || BINARY_CLASS_P(node) || COMPARISON_CLASS_P(node);
}

/* Its operands are evaluated in a set order, or perhaps not at all. */
static bool is_sequence(const_tree node) {
    switch (TREE_CODE(node)) {
    case STATEMENT_LIST:
    case BIND_EXPR:
    case COND_EXPR:
    case TRUTH_ANDIF_EXPR:
    case TRUTH_ORIF_EXPR:
    case COMPOUND_EXPR:
    case SAVE_EXPR:
    case TARGET_EXPR:
    case CLEANUP_POINT_EXPR:
    case INIT_EXPR:
        return true;
    default:
        return STATEMENT_CLASS_P(node) || (lang_GNU_CXX() && !is_arithmetic(node));
    }
}

static bool order_sequence(hoisting *state, tree node) {
    if (const bool *known = state->sequences.get(node))
        return *known;
    bool found = false;
    if (TREE_CODE(node) == STATEMENT_LIST)
        for (tree_stmt_iterator at = tsi_start(node); !tsi_end_p(at); tsi_next(&at))
            found |= order_whole(state, tsi_stmt_ptr(at));
    else if (TREE_CODE(node) != DECL_EXPR)
        for (int i = 0; i < TREE_OPERAND_LENGTH(node); i++)
            found |= order_whole(state, &TREE_OPERAND(node, i));
    else if (VAR_P(DECL_EXPR_DECL(node)) && !is_global_var(DECL_EXPR_DECL(node)))
        found = order_whole(state, &DECL_INITIAL(DECL_EXPR_DECL(node)));
    state->sequences.put(node, found);
    return found;
}

static void evaluate_first(tree *slot, vec<tree> *first) {
    tree type = TREE_TYPE(*slot);
    if (!type || VOID_TYPE_P(type) || TREE_CODE(type) == ARRAY_TYPE || int_size_in_bytes(type) < 0 ||
        (lang_GNU_CXX() && AGGREGATE_TYPE_P(type)))
        return;
    if (TREE_CODE(*slot) != SAVE_EXPR)
        *slot = build1_loc(EXPR_LOCATION(*slot), SAVE_EXPR, type, *slot);
    TREE_SIDE_EFFECTS(*slot) = true;
    first->safe_push(*slot);
}

static bool order_operands(hoisting *state, tree node, vec<tree> *first);

static bool order_operand(hoisting *state, tree *slot, vec<tree> *first) {
    if (!*slot)
        return false;
    bool found = !is_sequence(*slot) && order_operands(state, *slot, first);
    if (!(is_sequence(*slot) && order_sequence(state, *slot)) && !is_stage_call(state, *slot))
        return found;
    evaluate_first(slot, first);
    return true;
}

/* In the gimplifier's order, so that several stage calls keep the order that they have in the plain build. */
static bool order_operands(hoisting *state, tree node, vec<tree> *first) {
    bool found = false;
    if (TREE_CODE(node) == CONSTRUCTOR)
        for (unsigned i = 0; i < CONSTRUCTOR_NELTS(node); i++)
            found |= order_operand(state, &CONSTRUCTOR_ELT(node, i)->value, first);
    if (!EXPR_P(node))
        return found;
    bool is_call = TREE_CODE(node) == CALL_EXPR;
    bool backwards = TREE_CODE(node) == MODIFY_EXPR || (is_call && PUSH_ARGS_REVERSED);
    for (int i = 0, count = TREE_OPERAND_LENGTH(node); i < count; i++)
        found |= order_operand(state, &TREE_OPERAND(node, backwards ? count - 1 - i : i), first);
    return found;
}

static bool order_whole(hoisting *state, tree *slot) {
    tree node = *slot;
    if (!node)
        return false;
    if (is_sequence(node))
        return order_sequence(state, node) || is_stage_call(state, node);
    if (TREE_CODE(node) == MODIFY_EXPR && DECL_P(TREE_OPERAND(node, 0)))
        return order_whole(state, &TREE_OPERAND(node, 1));
    auto_vec<tree> first;
    bool found = order_operands(state, node, &first);
    while (!first.is_empty())
        *slot = build2_loc(EXPR_LOCATION(node), COMPOUND_EXPR, TREE_TYPE(node), first.pop(), *slot);
    return found || is_stage_call(state, node);
}

void hoist_stage_calls(const annotation *stream, tree *body, tree late_stage) {
    hoisting state;
    state.stream = stream;
    state.late_stage = late_stage;
    order_whole(&state, body);
}
