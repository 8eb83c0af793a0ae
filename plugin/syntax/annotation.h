/* A `#pragma spar` line, or the loop clauses of a gpu stage, after parsing. */
#ifndef SPAR_SYNTAX_ANNOTATION_H
#define SPAR_SYNTAX_ANNOTATION_H

#include "syntax/shapes.h"

enum annotation_kind { ANNOTATION_STREAM, ANNOTATION_LOOP, ANNOTATION_STAGE /* a statement in a stream */ };

enum clause_kind {
    CLAUSE_UNORDERED,
    CLAUSE_EAGER,
    CLAUSE_WORKERS,
    CLAUSE_WINDOW,
    CLAUSE_STAGE,
    CLAUSE_COPY,
    CLAUSE_PRIVATE,
    CLAUSE_SCRATCH,
    CLAUSE_SHARED,
    CLAUSE_REDUCE,
    CLAUSE_COLLAPSE,
    CLAUSE_EXTENT,
    CLAUSE_DISTRIBUTE
};

/* A clause that lists several variables becomes one of these for each. */
struct clause {
    clause_kind kind;
    location_t location;
    tree variable;       /* private, scratch, shared, reduce, extent: the declaration; shared: or a function */
    tree member;         /* `variable` followed by . and ->, or `variable` itself; see members.h */
    shape elements;      /* the brackets after the variable */
    tree value;          /* workers, window: an expression of type long; collapse: a constant */
    tree_code operation; /* reduce: PLUS_EXPR, MIN_EXPR, TRUTH_ORIF_EXPR..., or CALL_EXPR for `merge` */
    tree merge;          /* reduce(f: x) */
    tree init, fini;     /* scratch(x: init, fini) */
    tree initial;        /* scratch(x = initial: fini), where `fini` takes the value */
    tree static_name;    /* of `f::name`, until it is found; `variable` is then f */
};

/* The OpenMP region that a marked loop has come from. */
struct openmp_region {
    unsigned number;
    hash_set<tree> thread_variables; /* each thread would have its own, so a dependence through one is no race */
    bool has_thread_memory = false;  /* the loops use such an array, with no `private` */
    bool may_keep_order = false;     /* by having one thread, a branch for that, or atomics for a lock */
};

struct annotation {
    annotation_kind kind;
    unsigned id;
    location_t location;
    location_t end;              /* of the last token, where a fix-it hint adds a clause; unknown for a stage */
    tree function;               /* that holds the loop */
    const annotation *enclosing; /* another loop of that function, or null */
    bool was_marked_loop;        /* of a stream */
    openmp_region *openmp;       /* or null */
    vec<clause> clauses;         /* in the order written */
    hash_set<tree> *locals;      /* declared inside the loop, not by its for-init */
    vec<tree>
        stages; /* a stream's `stage(f, g)`; or the function with no body that has a statement's name and options */
    vec<clause> copies;  /* `copy(p[n])` */
    vec<clause> statics; /* those about `f::name`, since f may be defined further on */
    vec<clause> members; /* those about a member, if the loop hands on what holds it */
    vec<tree> helpers;   /* the special members of classes whose objects the loop may have to make */
};

annotation *new_annotation(annotation_kind kind, location_t location);
annotation *annotation_by_id(unsigned id);
bool any_annotation();
bool any_stream();

const char *clause_name(clause_kind kind);
const clause *find_clause(const annotation *mark, clause_kind kind);
const clause *clause_naming(const annotation *mark, const_tree variable);

inline bool is_named_shared(const annotation *mark, tree decl) {
    const clause *given = clause_naming(mark, decl);
    return given && given->kind == CLAUSE_SHARED;
}

/* In C++ a clause that names a function means all its overloads and instantiations. */
bool is_named_by(const_tree function, const_tree named);

/* `shared(f)`: the programmer vouches for concurrent calls of f, and for all that it touches beyond its arguments. */
bool is_about_function(const clause &given);
bool is_shared_function(const annotation *mark, const_tree function);

/* Whether a `private` or `reduce` clause is about what a pointer leads to, or about a variable-length array. */
bool is_about_elements(const clause &given);

#endif
