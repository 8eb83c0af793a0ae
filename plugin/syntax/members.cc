#include "gcc-compat.h"

#include "roots.h"
#include "syntax/members.h"
#include "tree-pretty-print.h"

/* C++ converts `this` and references before it follows them, and wraps a name to give it a location. */
static const_tree unwrapped(const_tree node) {
    while (lang_GNU_CXX() && (location_wrapper_p(node) || TREE_CODE(node) == NON_LVALUE_EXPR ||
                              (CONVERT_EXPR_P(node) && POINTER_TYPE_P(TREE_TYPE(node)))))
        node = TREE_OPERAND(node, 0);
    return node;
}

bool is_same_member(const_tree first, const_tree second) {
    first = unwrapped(first);
    second = unwrapped(second);
    if (TREE_CODE(first) != TREE_CODE(second))
        return false;
    if (TREE_CODE(first) == COMPONENT_REF && TREE_OPERAND(first, 1) != TREE_OPERAND(second, 1))
        return false;
    if (TREE_CODE(first) == COMPONENT_REF || TREE_CODE(first) == INDIRECT_REF)
        return is_same_member(TREE_OPERAND(first, 0), TREE_OPERAND(second, 0));
    return first == second;
}

namespace {

struct replacement {
    const clause *given;
    tree variable;
    bool hands_on_holder; /* the loop uses what holds the member as a whole */
};

} // namespace

static bool holds(const_tree holder, const_tree member) {
    while (!DECL_P(member) && !is_same_member(holder, member))
        member = TREE_OPERAND(member, 0);
    return is_same_member(holder, member);
}

static bool is_member_of(const_tree node, const_tree variable) {
    while (TREE_CODE(node) == COMPONENT_REF || TREE_CODE(node) == INDIRECT_REF)
        node = unwrapped(TREE_OPERAND(node, 0));
    return node == variable;
}

static tree replace_member(tree *slot, int *walk_subtrees, void *data) {
    replacement *state = static_cast<replacement *>(data);
    if (TREE_CODE(*slot) == DECL_EXPR && VAR_P(DECL_EXPR_DECL(*slot)))
        walk_tree(&DECL_INITIAL(DECL_EXPR_DECL(*slot)), replace_member, data, NULL);
    if (unwrapped(*slot) != *slot)
        return NULL_TREE;
    if (is_same_member(*slot, state->given->member))
        *slot = state->variable;
    else if (holds(*slot, state->given->member))
        state->hands_on_holder = true;
    else if (TREE_CODE(*slot) == COMPONENT_REF && is_member_of(*slot, state->given->variable) &&
             !holds(state->given->member, *slot))
        *walk_subtrees = false;
    return NULL_TREE;
}

static tree find_address(tree *slot, int *, void *variable) {
    return TREE_CODE(*slot) == ADDR_EXPR && get_base_address(TREE_OPERAND(*slot, 0)) == variable ? *slot : NULL_TREE;
}

static tree assignment(tree target, tree value) {
    return build2(MODIFY_EXPR, TREE_TYPE(target), unshare_expr(target), unshare_expr(value));
}

static tree new_stand_in(const clause &given, tree type) {
    bool is_referent = TREE_CODE(given.member) == INDIRECT_REF && DECL_P(TREE_OPERAND(given.member, 0));
    char *name = print_generic_expr_to_str(is_referent ? given.variable : given.member);
    tree variable = build_decl(given.location, VAR_DECL, get_identifier(name), TYPE_MAIN_VARIANT(type));
    free(name);
    DECL_CONTEXT(variable) = current_function_decl;
    TREE_USED(variable) = DECL_READ_P(variable) = DECL_IGNORED_P(variable) = true;
    return keep(variable);
}

static tree *replace(tree *slot, annotation *mark, clause *given) {
    tree member = given->member, type = TREE_TYPE(member);
    bool is_shared = given->kind == CLAUSE_SHARED, is_pointer = POINTER_TYPE_P(type);
    bool needs_address = is_shared && !is_pointer;
    tree variable = new_stand_in(*given, needs_address ? build_pointer_type(type) : type), statements = NULL_TREE;
    replacement state = {.given = given, .variable = variable, .hands_on_holder = is_global_var(given->variable)};
    if (needs_address && DECL_P(get_base_address(member)))
        TREE_ADDRESSABLE(given->variable) = true;
    if (!is_shared)
        walk_tree(slot, replace_member, &state, NULL);
    if (!is_shared && state.hands_on_holder)
        mark->members.safe_push(*given);
    TREE_ADDRESSABLE(variable) =
        walk_tree_without_duplicates(slot, find_address, variable) != NULL_TREE || TREE_CODE(type) == ARRAY_TYPE;
    bool comes_back = given->kind == CLAUSE_REDUCE && !(is_pointer && given->elements.count);
    if (comes_back || is_shared || is_pointer)
        append_to_statement_list(assignment(variable, needs_address ? build_fold_addr_expr(member) : member),
                                 &statements);
    tree guarded = build2(TRY_FINALLY_EXPR, void_type_node, *slot,
                          comes_back ? assignment(member, variable) : build_empty_stmt(given->location));
    append_to_statement_list_force(guarded, &statements);
    *slot = build3(BIND_EXPR, void_type_node, variable, statements, NULL_TREE);
    TREE_SIDE_EFFECTS(*slot) = true;
    given->variable = given->member = variable;
    return &TREE_OPERAND(guarded, 0);
}

tree *replace_members(tree *slot, annotation *mark) {
    for (clause &given : mark->clauses)
        if (given.kind != CLAUSE_EXTENT && given.member && given.member != given.variable)
            slot = replace(slot, mark, &given);
    return slot;
}
