#include "gcc-compat.h"

#include "cxx/classes.h"
#include "openmp/constructs.h"

static bool starts_with(const char *text, const char *prefix) {
    return !strncmp(text, prefix, strlen(prefix));
}

const char *construct_name(const_tree node) {
    return strchr(get_tree_code_name(TREE_CODE(node)), '_') + 1;
}

const char *clause_word(const_tree given) {
    return omp_clause_code_name[OMP_CLAUSE_CODE(given)];
}

construct_kind kind_of_construct(const_tree node) {
    const char *code = get_tree_code_name(TREE_CODE(node));
    if (TREE_CODE(node) == OMP_CLAUSE || (!starts_with(code, "omp_") && !starts_with(code, "oacc_")))
        return NO_CONSTRUCT;
    return is_one_of(code, "omp_parallel omp_teams omp_target")          ? CONSTRUCT_TEAM
           : is_one_of(code, "omp_for omp_distribute omp_loop omp_simd") ? CONSTRUCT_LOOP
           : is_one_of(code, "omp_single omp_master omp_masked")         ? CONSTRUCT_ONCE
           : is_one_of(code, "omp_structured_block")                     ? CONSTRUCT_BLOCK
           : starts_with(code, "omp_atomic")                             ? CONSTRUCT_ATOMIC
                                                                         : CONSTRUCT_OTHER;
}

tree clauses_of(tree construct) {
    return TREE_OPERAND_LENGTH(construct) > 1 ? TREE_OPERAND(construct, 1) : NULL_TREE;
}

tree variable_in_clause(tree given) {
    tree named = OMP_CLAUSE_DECL(given);
    if (TREE_CODE(named) == MEM_REF && integer_zerop(TREE_OPERAND(named, 1))) {
        named = tree_strip_nop_conversions(TREE_OPERAND(named, 0));
        named = TREE_CODE(named) == ADDR_EXPR ? TREE_OPERAND(named, 0) : named;
        tree element = TREE_TYPE(TREE_TYPE(named));
        if (!element || TREE_CODE(element) == ARRAY_TYPE) /* the section counts the elements of its rows */
            return NULL_TREE;
    }
    return VAR_P(named) || TREE_CODE(named) == PARM_DECL ? named : NULL_TREE;
}

bool needs_team(const_tree function) {
    const char *name = name_of(function), built_in[] = "__builtin_";
    name += starts_with(name, built_in) ? strlen(built_in) : 0;
    return (starts_with(name, "omp_") && !is_one_of(name, "omp_get_wtime omp_get_wtick")) ||
           starts_with(name, "GOMP_") || is_one_of(name, "__sync_synchronize __atomic_thread_fence") ||
           lookup_attribute("omp declare variant base", DECL_ATTRIBUTES(function));
}

bool is_barrier(const_tree node) {
    tree callee = TREE_CODE(node) == CALL_EXPR ? get_callee_fndecl(node) : NULL_TREE;
    return callee && fndecl_built_in_p(callee, BUILT_IN_GOMP_BARRIER);
}

tree object_changed_by(tree node) {
    switch (TREE_CODE(node)) {
    case MODIFY_EXPR:
    case INIT_EXPR:
    case PREINCREMENT_EXPR:
    case PREDECREMENT_EXPR:
    case POSTINCREMENT_EXPR:
    case POSTDECREMENT_EXPR:
    case ADDR_EXPR:
        break;
    default:
        return NULL_TREE;
    }
    tree object = TREE_OPERAND(node, 0);
    while (handled_component_p(object) || location_wrapper_p(object))
        object = TREE_OPERAND(object, 0);
    return object;
}

static tree find_change(tree *slot, int *, void *variable) {
    return object_changed_by(*slot) == variable ? *slot : NULL_TREE;
}

bool may_change(tree node, tree variable) {
    return !TREE_READONLY(variable) && walk_tree_without_duplicates(&node, find_change, variable);
}

unsigned count_mentions(tree node, tree variable) {
    std::pair<tree, unsigned> count(variable, 0);
    auto visit = [](tree *slot, int *walk_subtrees, void *data) {
        auto *found = static_cast<std::pair<tree, unsigned> *>(data);
        bool only_declares = TREE_CODE(*slot) == DECL_EXPR && DECL_EXPR_DECL(*slot) == found->first;
        found->second += *slot == found->first || (only_declares && DECL_INITIAL(found->first));
        *walk_subtrees = !only_declares && TREE_CODE(*slot) != OMP_CLAUSE;
        return NULL_TREE;
    };
    walk_tree(&node, visit, &count, NULL);
    return count.second;
}
