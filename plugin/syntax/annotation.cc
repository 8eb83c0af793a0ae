#include "gcc-compat.h"

#include "roots.h"
#include "syntax/annotation.h"

static vec<annotation *> annotations;

annotation *new_annotation(annotation_kind kind, location_t location) {
    annotation *mark = XCNEW(annotation);
    mark->kind = kind;
    mark->id = annotations.length();
    mark->location = location;
    mark->function = keep(current_function_decl);
    mark->locals = new hash_set<tree>;
    annotations.safe_push(mark);
    return mark;
}

annotation *annotation_by_id(unsigned id) {
    return annotations[id];
}

bool any_stream() {
    for (const annotation *mark : annotations)
        if (mark->kind == ANNOTATION_STREAM)
            return true;
    return false;
}

bool any_annotation() {
    return !annotations.is_empty();
}

const char *clause_name(clause_kind kind) {
    static const char *const names[] = {"unordered", "eager",  "workers", "window",   "stage",  "copy",      "private",
                                        "scratch",   "shared", "reduce",  "collapse", "extent", "distribute"};
    return names[kind];
}

const clause *find_clause(const annotation *mark, clause_kind kind) {
    for (const clause &candidate : mark->clauses)
        if (candidate.kind == kind)
            return &candidate;
    return NULL;
}

const clause *clause_naming(const annotation *mark, const_tree variable) {
    for (const clause &candidate : mark->clauses)
        if (candidate.variable == variable && candidate.kind != CLAUSE_EXTENT)
            return &candidate;
    return NULL;
}

bool is_about_function(const clause &given) {
    return given.kind == CLAUSE_SHARED && TREE_CODE(given.variable) == FUNCTION_DECL;
}

bool is_named_by(const_tree function, const_tree named) {
    return function == named ||
           (lang_GNU_CXX() && DECL_NAME(function) == DECL_NAME(named) && DECL_CONTEXT(function) == DECL_CONTEXT(named));
}

/* By name, since GCC has a second declaration for each of its built-in functions. */
bool is_shared_function(const annotation *mark, const_tree function) {
    for (const clause &given : mark->clauses) {
        if (!is_about_function(given))
            continue;
        bool has_symbol = lang_GNU_C() || fndecl_built_in_p(given.variable);
        if (has_symbol ? DECL_ASSEMBLER_NAME(given.variable) == DECL_ASSEMBLER_NAME(const_cast<tree>(function))
                       : is_named_by(function, given.variable))
            return true;
    }
    return false;
}

bool is_about_elements(const clause &given) {
    tree type = TREE_TYPE(given.variable);
    return POINTER_TYPE_P(type) ? given.elements.count != NULL_TREE : int_size_in_bytes(type) < 0;
}
