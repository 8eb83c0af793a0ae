#include "gcc-compat.h"

#include "cxx/front-end.h"
#include "openmp/constructs.h"
#include "openmp/openmp.h"
#include "openmp/rewrite.h"
#include "openmp/survey.h"
#include "openmp/trials.h"
#include "options.h"
#include "roots.h"
#include "syntax/markers.h"

static bool has_taken_target;

bool takes_target_regions() {
    return has_taken_target;
}

tree libgomp_function(const char *name, tree type) {
    static hash_map<tree, tree> declared;
    tree &function = declared.get_or_insert(get_identifier(name));
    if (!function)
        function = keep(declare_function(name, type));
    return function;
}

static void report(tree construct, const char *reason) {
    if (options.report && !is_trial())
        inform(EXPR_LOCATION(construct), "this OpenMP region stays with libgomp, because %s", reason);
}

static tree find_hindrance(tree *slot, int *, void *) {
    const annotation *mark = marker_annotation(*slot, MARKER_PRAGMA);
    bool is_nested_function = lang_GNU_C() && TREE_CODE(*slot) == DECL_EXPR &&
                              TREE_CODE(DECL_EXPR_DECL(*slot)) == FUNCTION_DECL &&
                              DECL_SAVED_TREE(DECL_EXPR_DECL(*slot));
    return is_nested_function || (mark && mark->kind == ANNOTATION_LOOP && !mark->openmp) ? *slot : NULL_TREE;
}

static const char *obstacle_in_function(tree function) {
    if (lang_GNU_CXX() && is_cloned_later(function))
        return "it is in a constructor or a destructor";
    if (lookup_attribute("omp declare target", DECL_ATTRIBUTES(function)))
        return "its function is declared for a target";
    if (pch_file)
        return "it is in a precompiled header";
    if (walk_tree_without_duplicates(&DECL_SAVED_TREE(function), find_hindrance, NULL))
        return "its function has a nested function, or marks of its own";
    return NULL;
}

static bool only_maps(tree construct) {
    bool has_other = TREE_CODE(construct) != OMP_TARGET_DATA;
    for (tree given = has_other ? NULL_TREE : clauses_of(construct); given; given = OMP_CLAUSE_CHAIN(given))
        has_other |= OMP_CLAUSE_CODE(given) != OMP_CLAUSE_MAP;
    return !has_other;
}

/* GCC outlines what lies in a region that it keeps, so that is not entered. */
static tree take_regions(tree *slot, int *walk_subtrees, void *function) {
    static unsigned count;
    construct_kind kind = kind_of_construct(*slot);
    if (kind == NO_CONSTRUCT || only_maps(*slot))
        return NULL_TREE;
    *walk_subtrees = false;
    if (kind == CONSTRUCT_LOOP && TREE_CODE(*slot) != OMP_SIMD)
        report(*slot, "its team is made in another function");
    if (kind != CONSTRUCT_TEAM)
        return NULL_TREE;
    const char *obstacle = obstacle_in_function(static_cast<tree>(function));
    if (obstacle || (obstacle = obstacle_in_region(*slot)) || (obstacle = verdict_on_region(count++))) {
        report(*slot, obstacle);
        return NULL_TREE;
    }
    has_taken_target |= TREE_CODE(*slot) == OMP_TARGET;
    rewrite_region(slot, count - 1);
    return NULL_TREE;
}

void take_openmp_regions(tree function) {
    if (options.openmp && !seen_error() && !flag_syntax_only)
        walk_tree_without_duplicates(&DECL_SAVED_TREE(function), take_regions, function);
}
