/* Pairs each pragma with its loop, and marks the loops of gpu stages, while loops are still FOR_STMTs. */
#include "gcc-compat.h"

#include "roots.h"
#include "cxx/classes.h"
#include "syntax/markers.h"
#include "syntax/stages.h"
#include "syntax/syntax.h"
#include "syntax/members.h"
#include "syntax/cxx-loops.h"
#include "syntax/deferred.h"
#include "syntax/lengths.h"
#include "cxx/front-end.h"
#include "syntax/clones.h"

namespace {

struct pairing {
    tree function;
    hash_map<tree, annotation *> marks; /* by loop statement */
    bool marks_outermost;               /* a gpu stage with no marks of its own */
    unsigned marked_loops = 0;
    unsigned loop_depth = 0;
    annotation *enclosing = NULL;
    auto_vec<tree> scopes; /* the BIND_EXPRs around the current statement */
};

} // namespace

static bool comes_before(location_t first, location_t second) {
    return first != second &&
           linemap_location_before_p(line_table, get_pure_location(first), get_pure_location(second));
}

/* C++'s CLEANUP_STMT: all that follows the declaration of an object with a destructor. */
static bool is_cleanup_statement(const_tree statement) {
    return !strcmp(get_tree_code_name(TREE_CODE(statement)), "cleanup_stmt");
}

/* The loop that starts at `at`.  A for-init precedes its FOR_STMT in the tree, but follows it in the source. */
static tree loop_starting_at(tree_stmt_iterator at, const annotation *mark) {
    auto_vec<tree> skipped;
    for (; !tsi_end_p(at); tsi_next(&at)) {
        tree statement = tsi_stmt(at);
        if (TREE_CODE(statement) == DEBUG_BEGIN_STMT)
            continue;
        tree inner = TREE_CODE(statement) == BIND_EXPR ? BIND_EXPR_BODY(statement) : statement;
        if (TREE_CODE(statement) == TRY_FINALLY_EXPR || is_cleanup_statement(statement))
            inner = TREE_OPERAND(statement, 0);
        while (is_cleanup_statement(inner))
            inner = TREE_OPERAND(inner, 0);
        tree loop = TREE_CODE(inner) == STATEMENT_LIST ? loop_starting_at(tsi_start(inner), mark) : inner;
        if (loop && is_loop(loop)) {
            for (tree earlier : skipped)
                if (TREE_CODE(loop) != FOR_STMT || comes_before(EXPR_LOCATION(earlier), EXPR_LOCATION(loop)))
                    return NULL_TREE;
            return loop;
        }
        if (marker_annotation(statement, MARKER_PRAGMA))
            break;
        if (EXPR_HAS_LOCATION(statement))
            skipped.safe_push(statement);
    }
    return NULL_TREE;
}

static void report_missing_loop(const annotation *mark, bool stands_alone) {
    if (mark->kind == ANNOTATION_STAGE)
        return error_at(mark->location, "%<#pragma spar stage%> must stand directly before a statement, within braces");
    const char *loops = mark->kind == ANNOTATION_STREAM ? "'for', 'while' or 'do'" : "'for'";
    auto_diagnostic_group group;
    error_at(mark->location, "%<#pragma spar %s%> must stand directly before a %s loop",
             mark->kind == ANNOTATION_STREAM ? "stream" : "gpu", loops);
    if (stands_alone)
        inform(mark->location, "after %<if%>, %<else%> or a loop header, put braces around the pragma and its loop");
}

static tree nested_function_in(const_tree statement) {
    if (!lang_GNU_C() || TREE_CODE(statement) != DECL_EXPR || TREE_CODE(DECL_EXPR_DECL(statement)) != FUNCTION_DECL)
        return NULL_TREE;
    return DECL_SAVED_TREE(DECL_EXPR_DECL(statement)) ? DECL_EXPR_DECL(statement) : NULL_TREE;
}

/* Puts the statement at `at` between markers, with the pragma and the for-init that a loop may have. */
static void enclose_stage(tree_stmt_iterator *at, const annotation *mark) {
    tree statements = NULL_TREE;
    append_to_statement_list(build_marker(MARKER_STAGE, mark), &statements);
    while (!tsi_end_p(*at) &&
           (TREE_CODE(tsi_stmt(*at)) == DEBUG_BEGIN_STMT || marker_annotation(tsi_stmt(*at), MARKER_PRAGMA))) {
        append_to_statement_list_force(tsi_stmt(*at), &statements);
        tsi_delink(at);
    }
    if (tsi_end_p(*at))
        return report_missing_loop(mark, true);
    tree loop = TREE_CODE(tsi_stmt(*at)) == BIND_EXPR ? NULL_TREE : loop_starting_at(*at, mark);
    for (bool is_last = false; !is_last && !tsi_end_p(*at); tsi_delink(at)) {
        is_last = !loop || tsi_stmt(*at) == loop || TREE_CODE(tsi_stmt(*at)) == BIND_EXPR;
        append_to_statement_list_force(tsi_stmt(*at), &statements);
    }
    tree whole = build2(TRY_FINALLY_EXPR, void_type_node, statements, build_marker(MARKER_STAGE_END, mark));
    TREE_SIDE_EFFECTS(whole) = true;
    tsi_link_before(at, whole, TSI_SAME_STMT);
}

static tree find_pragmas(tree *slot, int *, void *data) {
    pairing *state = static_cast<pairing *>(data);
    if (annotation *mark = marker_annotation(*slot, MARKER_PRAGMA)) {
        report_missing_loop(mark, true);
        *slot = build_empty_stmt(mark->location);
    }
    if (TREE_CODE(*slot) != STATEMENT_LIST)
        return NULL_TREE;
    for (tree_stmt_iterator at = tsi_start(*slot); !tsi_end_p(at);) {
        annotation *mark = marker_annotation(tsi_stmt(at), MARKER_PRAGMA);
        if (!mark) {
            tsi_next(&at);
            continue;
        }
        tsi_delink(&at);
        if (mark->kind == ANNOTATION_STAGE) {
            enclose_stage(&at, mark);
            continue;
        }
        tree loop = loop_starting_at(at, mark);
        if (!loop || (mark->kind == ANNOTATION_LOOP && TREE_CODE(loop) != FOR_STMT) || state->marks.put(loop, mark))
            report_missing_loop(mark, tsi_end_p(at));
        if (mark->kind == ANNOTATION_LOOP)
            state->marks_outermost = false;
    }
    return NULL_TREE;
}

static tree look_up_around_loop(tree name, void *data) {
    const pairing *state = static_cast<pairing *>(data);
    tree local = find_local(state->scopes, state->function, name);
    return local ? local : look_up_name(name);
}

static annotation *mark_of(pairing *state, tree loop) {
    if (annotation **written = state->marks.get(loop))
        return *written;
    if (!state->marks_outermost || state->loop_depth || TREE_CODE(loop) != FOR_STMT)
        return NULL;
    annotation *mark = new_annotation(ANNOTATION_LOOP, EXPR_LOCATION(loop));
    return read_stage_clauses(state->function, mark, look_up_around_loop, state) ? mark : NULL;
}

static void add_local(annotation *mark, tree decl) {
    if (VAR_P(decl) && !is_global_var(decl))
        mark->locals->add(keep(decl));
}

/* The variable of a range-based loop is declared in the body, but belongs to the scope around the loop. */
static tree collect_locals(tree *slot, int *, void *mark) {
    if (TREE_CODE(*slot) == BIND_EXPR)
        for (tree decl = BIND_EXPR_VARS(*slot); decl; decl = DECL_CHAIN(decl))
            add_local(static_cast<annotation *>(mark), decl);
    if (TREE_CODE(*slot) == DECL_EXPR && lang_GNU_CXX())
        add_local(static_cast<annotation *>(mark), DECL_EXPR_DECL(*slot));
    return NULL_TREE;
}

static bool may_nest(const annotation *inner, const annotation *outer) {
    if (!outer || inner->kind != ANNOTATION_STREAM)
        return true;
    auto_diagnostic_group group;
    error_at(inner->location, "a stream cannot stand inside another annotated loop; move it into a function");
    inform(outer->location, "the outer loop is annotated here");
    return false;
}

static tree prepare_loops(tree *slot, int *walk_subtrees, void *data);

static void prepare_loop(pairing *state, tree *slot) {
    annotation *mark = mark_of(state, *slot), *outer = state->enclosing;
    tree loop = *slot;
    bool counts_as_depth = TREE_CODE(loop) == FOR_STMT && !(mark && mark->kind == ANNOTATION_STREAM);
    if (mark && mark->kind == ANNOTATION_LOOP)
        state->marked_loops++;
    if (mark && mark->kind == ANNOTATION_STREAM && lang_GNU_CXX())
        copy_directory_entry(loop);
    if (mark && mark->kind == ANNOTATION_STREAM)
        *slot = loop = preparers.as_stream_loop(loop);
    state->marks.put(loop, NULL); /* preparing wraps the loop, and the walk then meets it again */
    if (mark && mark->kind == ANNOTATION_LOOP && lang_GNU_CXX() && !(slot = make_counted(slot)))
        return;
    if (mark && may_nest(mark, outer) && !seen_error()) {
        slot = replace_members(slot, mark);
        walk_tree_without_duplicates(slot, collect_locals, mark);
        if (mark->kind == ANNOTATION_STREAM && lang_GNU_CXX())
            prepare_classes(slot, mark);
        if (mark->kind == ANNOTATION_STREAM)
            preparers.prepare_stream(slot, mark);
        else
            preparers.prepare_marked_loop(state->function, slot, mark);
    }
    if (mark) {
        mark->enclosing = outer;
        state->enclosing = mark;
    }
    state->loop_depth += counts_as_depth;
    for (int i = 0; i < TREE_OPERAND_LENGTH(*slot); i++)
        walk_tree(&TREE_OPERAND(*slot, i), prepare_loops, state, NULL);
    if (TREE_CODE(*slot) == STATEMENT_LIST)
        walk_tree(slot, prepare_loops, state, NULL);
    state->loop_depth -= counts_as_depth;
    state->enclosing = outer;
}

static tree prepare_loops(tree *slot, int *walk_subtrees, void *data) {
    pairing *state = static_cast<pairing *>(data);
    if (TREE_CODE(*slot) == BIND_EXPR) {
        tree scope = *slot;
        state->scopes.safe_push(scope);
        walk_tree(&BIND_EXPR_BODY(scope), prepare_loops, state, NULL);
        state->scopes.pop();
        *walk_subtrees = false;
    } else if (TREE_CODE(*slot) == DECL_EXPR && VAR_P(DECL_EXPR_DECL(*slot))) {
        walk_tree(&DECL_INITIAL(DECL_EXPR_DECL(*slot)), prepare_loops, state, NULL);
    } else if (const annotation *stage = marker_annotation(*slot, MARKER_STAGE)) {
        if (!state->enclosing || state->enclosing->kind != ANNOTATION_STREAM)
            error_at(stage->location, "%<#pragma spar stage%> must stand in the body of a stream; for a function, use "
                                      "%<__attribute__((spar_stage))%>");
    } else if (is_loop(*slot)) {
        prepare_loop(state, slot);
        *walk_subtrees = false;
    }
    return NULL_TREE;
}

/* Variables that a nested function shares are moved into a record behind our back. */
static tree find_nested_function(tree *slot, int *, void *) {
    return nested_function_in(*slot);
}

/* GCC does not show us a nested function by itself. */
static tree find_annotation(tree *slot, int *, void *) {
    tree nested = nested_function_in(*slot);
    if (!nested)
        return marker_annotation(*slot, MARKER_PRAGMA) ? *slot : NULL_TREE;
    if (options_of_stage(nested).gpu)
        return nested;
    return walk_tree_without_duplicates(&DECL_SAVED_TREE(nested), find_annotation, NULL);
}

/* libstdc++ has its own copies of a string's members, so at -O0 GCC drops their bodies unless they are always_inline. */
static void keep_string_accessor(tree function) {
    if (optimize || !(any_annotation() || any_deferred_pragma()) || !class_of(function) ||
        strcmp(class_name(class_of(function)), "basic_string") || !is_from_std(function) ||
        !is_one_of(name_of(function),
                   "operator[] at front back data c_str size length empty begin end cbegin cend _M_data"))
        return;
    add_attribute(function, "always_inline");
    DECL_DISREGARD_INLINE_LIMITS(function) = true;
}

void pair_annotations(void *data, void *) {
    tree function = static_cast<tree>(data), *body = &DECL_SAVED_TREE(function);
    bool is_gpu_stage = options_of_stage(function).gpu;
    if (lang_GNU_CXX() && DECL_ABSTRACT_ORIGIN(function) && any_annotation())
        rebind_annotations(function);
    if (lang_GNU_CXX() && (DECL_ABSTRACT_ORIGIN(function) || !*body))
        return;
    if (lang_GNU_CXX()) {
        if (is_gpu_stage)
            save_for_constant_evaluation(function);
        keep_string_accessor(function);
        read_parameter_lengths(function);
        read_deferred_pragmas(function);
    }
    record_parameter_lengths(function);
    if (!is_gpu_stage)
        preparers.take_openmp_regions(function);
    if (!is_gpu_stage && (!any_annotation() || !walk_tree_without_duplicates(body, find_annotation, NULL)))
        return;
    if (tree nested = walk_tree_without_duplicates(body, find_nested_function, NULL)) {
        error_at(DECL_SOURCE_LOCATION(nested),
                 "%qD has annotated loops, so it cannot hold the nested function %qD; "
                 "move that to file scope",
                 function, nested);
        return;
    }

    pairing state;
    state.function = function;
    state.marks_outermost = is_gpu_stage;
    walk_tree_without_duplicates(body, find_pragmas, &state);
    walk_tree(body, prepare_loops, &state, NULL);
    if (lang_GNU_CXX())
        forget_folded_expressions();
    if (is_gpu_stage && !state.marked_loops && !seen_error())
        error_at(DECL_SOURCE_LOCATION(function), "the gpu stage %qD has no %<for%> loop; mark the function that has it",
                 function);
}
