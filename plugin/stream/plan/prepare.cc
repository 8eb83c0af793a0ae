/* Places the markers, and makes ready the variables that clauses name. */
#include "gcc-compat.h"

#include "roots.h"
#include "stream/plan/hoist.h"
#include "stream/plan/prepare.h"
#include "syntax/markers.h"
#include "syntax/stages.h"

/* The scopes around the bodies of all streams so far. */
static vec<std::pair<const annotation *, tree>> bodies;

void note_late_stage(tree function) {
    if (!TREE_USED(function))
        return;
    for (const auto &body : bodies)
        hoist_stage_calls(body.first, &BIND_EXPR_BODY(body.second), function);
}

#ifdef FOR_COND_PREP
/* What `while (T x = f())` declares is an item's own, so it goes into the body, with the test.  `depth` counts its destructors. */
static void move_test_into_body(tree *declaration, tree *depth, tree *test, tree *body) {
    if (!*declaration)
        return;
    tree *rest = TREE_CODE(*declaration) == BIND_EXPR ? &BIND_EXPR_BODY(*declaration) : declaration;
    for (unsigned left = *depth ? tree_to_uhwi(*depth) : 0; left; left--)
        rest = &TREE_OPERAND(expr_last(*rest), 0);
    tree statements = NULL_TREE, leave = make_node(BREAK_STMT);
    TREE_TYPE(leave) = void_type_node;
    TREE_SIDE_EFFECTS(leave) = true;
    for (tree statement :
         {*rest, build3(COND_EXPR, void_type_node, *test, build_empty_stmt(UNKNOWN_LOCATION), leave), *body})
        append_to_statement_list_force(statement, &statements);
    *rest = statements;
    *body = *declaration;
    *test = boolean_true_node;
    *declaration = *depth = NULL_TREE;
}
#endif

tree as_stream_loop(tree loop) {
#ifdef FOR_COND_PREP
    if (TREE_CODE(loop) == WHILE_STMT)
        move_test_into_body(&WHILE_COND_PREP(loop), &WHILE_COND_CLEANUP(loop), &WHILE_COND(loop), &WHILE_BODY(loop));
    else if (TREE_CODE(loop) == FOR_STMT && !FOR_EXPR(loop))
        move_test_into_body(&FOR_COND_PREP(loop), &FOR_COND_CLEANUP(loop), &FOR_COND(loop), &FOR_BODY(loop));
#endif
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
    hoist_stage_calls(mark, &BIND_EXPR_BODY(*body), NULL_TREE);
    bodies.safe_push({mark, keep(*body)});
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

static tree add_name(tree *slot, int *, void *names) {
    vec<tree> *found = static_cast<vec<tree> *>(names);
    if ((VAR_OR_FUNCTION_DECL_P(*slot) || TREE_CODE(*slot) == PARM_DECL) && !found->contains(*slot))
        found->safe_push(*slot);
    return NULL_TREE;
}

void list_names(tree expression, vec<tree> *names) {
    walk_tree(&expression, add_name, names, NULL);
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
    for (const clause &given : mark->clauses) {
        auto_vec<tree> named;
        list_names(given.initial, &named);
        for (tree decl : named)
            if (is_global_var(decl))
                operands.safe_push(build_fold_addr_expr(decl));
    }
    for (tree helper : mark->helpers)
        operands.safe_push(build_fold_addr_expr(helper));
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

static tree *loop_body(tree loop) {
    return TREE_CODE(loop) == FOR_STMT ? &FOR_BODY(loop) : &DO_BODY(loop);
}

static void mark_iteration(tree loop, marker_kind end, const annotation *mark) {
    mark_body(loop_body(loop), mark);
    tree *step = TREE_CODE(loop) == FOR_STMT ? &FOR_EXPR(loop) : &DO_COND(loop);
    *step = after_marker(end, mark, *step);
}

namespace {

/* The inner loop that `collapse` opens is the one with a stage, or else the longest. */
struct loop_search {
    const annotation *mark;
    tree *best = NULL;
    unsigned best_score = 0, score = 0;
    auto_vec<tree> scopes, best_scopes;
};

} // namespace

static tree score_node(tree *slot, int *, void *data) {
    const unsigned STAGE_SCORE = 1 << 20;
    loop_search *search = static_cast<loop_search *>(data);
    bool is_stage = TREE_CODE(*slot) == CALL_EXPR &&
                    (marker_annotation(*slot, MARKER_STAGE) || is_stage_of(search->mark, get_callee_fndecl(*slot)));
    search->score += is_stage ? STAGE_SCORE : 1;
    return NULL_TREE;
}

static tree consider_loop(tree *slot, int *walk_subtrees, void *data) {
    loop_search *search = static_cast<loop_search *>(data);
    if (TREE_CODE(*slot) == BIND_EXPR) {
        search->scopes.safe_push(*slot);
        walk_tree(&BIND_EXPR_BODY(*slot), consider_loop, search, NULL);
        search->scopes.pop();
        *walk_subtrees = false;
    } else if (is_loop(*slot) && !(TREE_CODE(*slot) == DO_STMT && integer_zerop(DO_COND(*slot)))) {
        search->score = 0;
        walk_tree_without_duplicates(slot, score_node, search);
        if (search->score > search->best_score) {
            search->best = slot;
            search->best_score = search->score;
            search->best_scopes.truncate(0);
            search->best_scopes.safe_splice(search->scopes);
        }
        *walk_subtrees = false;
    }
    return NULL_TREE;
}

/* What is declared around the inner loop lasts for many items. */
static void keep_across_items(annotation *mark, tree scope) {
    for (tree decl = BIND_EXPR_VARS(scope); decl; decl = DECL_CHAIN(decl)) {
        mark->locals->remove(decl);
        if (VAR_P(decl) && variable_length_pointer(decl))
            error_at(DECL_SOURCE_LOCATION(decl),
                     "%<collapse%> cannot keep the variable-length array %qD for the inner loop; declare it before the "
                     "stream",
                     decl);
    }
}

static void open_inner_loops(tree outer, annotation *mark, const clause &collapse, HOST_WIDE_INT levels) {
    if (levels <= 1)
        return;
    loop_search search;
    search.mark = mark;
    walk_tree(loop_body(outer), consider_loop, &search, NULL);
    if (!search.best)
        return error_at(collapse.location, "%<collapse(%E)%> needs that many loops, each inside the one before",
                        collapse.value);
    for (tree scope : search.best_scopes)
        keep_across_items(mark, scope);
    tree inner = as_stream_loop(*search.best), statements = NULL_TREE;
    open_inner_loops(inner, mark, collapse, levels - 1);
    mark_iteration(inner, MARKER_INNER, mark);
    for (tree statement : {build_marker(MARKER_INNER, mark), inner, build_marker(MARKER_BODY, mark)})
        append_to_statement_list_force(statement, &statements);
    *search.best = build3(BIND_EXPR, void_type_node, NULL_TREE, statements, NULL_TREE);
    TREE_SIDE_EFFECTS(*search.best) = true;
}

void prepare_stream(tree *slot, annotation *mark) {
    tree loop = *slot;
    if (const clause *collapse = find_clause(mark, CLAUSE_COLLAPSE))
        open_inner_loops(loop, mark, *collapse, tree_to_shwi(collapse->value));
    mark_iteration(loop, MARKER_NEXT, mark);
    keep_in_memory(mark);
    tree statements = NULL_TREE;
    append_to_statement_list(build_begin_marker(mark), &statements);
    append_to_statement_list_force(loop, &statements);
    *slot = build2(TRY_FINALLY_EXPR, void_type_node, statements, build_marker(MARKER_END, mark));
}
