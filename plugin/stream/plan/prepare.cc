/* Places the markers, and makes ready the variables that clauses name. */
#include "gcc-compat.h"

#include "roots.h"
#include "stream/plan/hoist.h"
#include "stream/plan/prepare.h"
#include "syntax/markers.h"

/* The scopes around the bodies of all streams so far. */
static vec<tree> bodies;

void note_late_stage(tree function) {
    if (!TREE_USED(function))
        return;
    for (tree body : bodies)
        hoist_stage_calls(&BIND_EXPR_BODY(body), function);
}

tree as_stream_loop(tree loop) {
    if (TREE_CODE(loop) != WHILE_STMT)
        return loop;
    tree result = make_node(FOR_STMT);
    TREE_TYPE(result) = void_type_node;
    TREE_SIDE_EFFECTS(result) = true;
    SET_EXPR_LOCATION(result, EXPR_LOCATION(loop));
    FOR_COND(result) = WHILE_COND(loop);
    FOR_BODY(result) = WHILE_BODY(loop);
#ifdef FOR_NAME
    FOR_NAME(result) = WHILE_NAME(loop);
#endif
    return result;
}

static tree after_marker(marker_kind kind, const annotation *mark, tree expression) {
    tree marker = build_marker(kind, mark);
    return expression ? build2(COMPOUND_EXPR, TREE_TYPE(expression), marker, expression) : marker;
}

static void mark_body(tree *body, const annotation *mark) {
    tree statements = NULL_TREE;
    append_to_statement_list(build_marker(MARKER_BODY, mark), &statements);
    append_to_statement_list_force(*body, &statements);
    *body = build3(BIND_EXPR, void_type_node, NULL_TREE, statements, NULL_TREE);
    TREE_SIDE_EFFECTS(*body) = true;
    hoist_stage_calls(&BIND_EXPR_BODY(*body), NULL_TREE);
    bodies.safe_push(keep(*body));
}

bool copies_elements(const clause &given) {
    return given.variable && given.kind != CLAUSE_SHARED && is_about_elements(given);
}

/* See clause_value and clause_unit. */
static void add_operands(const clause &given, vec<tree> *operands) {
    tree value = given.value ? given.value : integer_one_node, unit = size_one_node;
    if (copies_elements(given)) {
        tree type = TREE_TYPE(given.variable);
        if (POINTER_TYPE_P(type))
            value = given.elements.count;
        unit = POINTER_TYPE_P(type) ? bytes_in_elements(type, size_one_node) : TYPE_SIZE_UNIT(type);
    }
    operands->safe_push(fold_convert(long_integer_type_node, value));
    operands->safe_push(fold_convert(size_type_node, unit));
}

tree clause_value(const gimple *begin, unsigned clause) {
    return marker_operand(begin, 2 * clause);
}
tree clause_unit(const gimple *begin, unsigned clause) {
    return marker_operand(begin, 2 * clause + 1);
}

static tree build_begin_marker(const annotation *mark) {
    auto_vec<tree> operands;
    for (const clause &given : mark->clauses)
        add_operands(given, &operands);
    /* This keeps the functions that only a clause names. */
    for (const clause &given : mark->clauses)
        for (tree function : {given.merge, given.init, given.fini})
            if (function)
                TREE_ADDRESSABLE(function) = true, operands.safe_push(build_fold_addr_expr(function));
    return build_marker(MARKER_BEGIN, mark, operands);
}

bool keeps_in_memory(const clause &given) {
    return given.variable && given.kind != CLAUSE_PRIVATE && !copies_elements(given) && !is_about_function(given);
}

static void keep_in_memory(const annotation *mark) {
    for (const clause &given : mark->clauses)
        if (keeps_in_memory(given))
            TREE_ADDRESSABLE(given.variable) = true;
}

void prepare_stream(tree *slot, annotation *mark) {
    tree loop = *slot;
    if (TREE_CODE(loop) == FOR_STMT) {
        mark_body(&FOR_BODY(loop), mark);
        FOR_EXPR(loop) = after_marker(MARKER_NEXT, mark, FOR_EXPR(loop));
    } else {
        mark_body(&DO_BODY(loop), mark);
        DO_COND(loop) = after_marker(MARKER_NEXT, mark, DO_COND(loop));
    }
    keep_in_memory(mark);
    tree statements = NULL_TREE;
    append_to_statement_list(build_begin_marker(mark), &statements);
    append_to_statement_list_force(loop, &statements);
    *slot = build2(TRY_FINALLY_EXPR, void_type_node, statements, build_marker(MARKER_END, mark));
}
