/* What each statement of a function reads, writes and frees, through every body that the file shows.

   Register variables are followed along the control flow; pointers kept in memory are not, so such a pointer may
   have any value that is ever stored there.  A call that cannot be seen into is taken at its prototype's word. */
#ifndef SPAR_EFFECTS_POINTS_TO_EFFECTS_H
#define SPAR_EFFECTS_POINTS_TO_EFFECTS_H

#include "effects/accesses.h"
#include "effects/points-to/objects.h"
#include "effects/region.h"

enum print_kind {
    NO_PRINT,
    PRINT,
    CHECKED_PRINT,   /* its result is used */
    FORMATTING_PRINT /* it may change how an ostream formats what follows */
};

/* A statement in a callee from which the process can only end. */
struct fatal_path {
    gimple *statement;
    tree function;
};

struct effect {
    access_kind kind;
    object *base;
    byte_range bytes;
    bool is_indexed;                      /* as in `address` */
    location_t location;                  /* of the load, store or library call itself, however deep in the callees */
    tree callee;                          /* that library or unseen function, or null */
    gimple *statement;                    /* of the analysed function */
    tree reference;                       /* the operand of `statement` that makes the access; null if a callee does */
    bool is_on_file = false;              /* through a descriptor, a FILE or a DIR */
    print_kind print = NO_PRINT;          /* see CALL_PRINTS */
    fatal_path fatal = {NULL, NULL_TREE}; /* that leads to the access, if any */
    bool is_closures_element = false;     /* of an array, by a closure behind a std::function; libspar compares those */
    bool is_on_stream = false;            /* one of C++'s */
};

/* The variable that the memory is part of, or null if it lies behind a pointer. */
inline tree variable_used(const effect &made) {
    const object *thing = made.base;
    while (thing->kind == OBJECT_ELEMENT)
        thing = thing->parent;
    return thing->kind == OBJECT_VARIABLE ? thing->decl : NULL_TREE;
}

enum effect_flag {
    EFFECT_SETS_ERRNO = 1,
    EFFECT_READS_ERRNO = 2,
    EFFECT_NAMES_ERRNO = 4, /* reads it other than through perror and the like */
    EFFECT_EXITS = 8,
    EFFECT_UNSEEN = 16,                /* calls code that we know nothing about */
    EFFECT_UNWINDS = 32,               /* longjmp or pthread_exit */
    EFFECT_ASSIGNS_ERRNO = 64,         /* by name, so perhaps to zero */
    EFFECT_SEEN_TO_LEAVE = 1 << 16,    /* by a function of libc's that exits, aborts or unwinds */
    EFFECT_CHANGES_FILES = 1 << 17,    /* likewise by one of libc's; see may_change_files */
    EFFECT_MAY_CHANGE_FILES = 1 << 18, /* by any other */
    EFFECT_PRINTS = 1 << 19,
    EFFECT_STARTS_TASK = 1 << 20, /* by std::async */
    EFFECT_EXTERNAL = 128         /* does something whose order may matter, and that no access stands for */
};

/* The effect_flags for a call's ways out and for what it does to files. */
unsigned outside_flags(const call_description &description);
unsigned effect_flags(const call_description &description); /* all of them */

struct effects {
    auto_vec<effect> accesses;
    auto_vec<tree> trusted; /* the unseen functions that are called */
    unsigned flags = 0;
};

struct stream_blocks {
    const annotation *mark;
    const region *blocks;
};

struct function_analysis;

/* Analyses the current function.  Inside the given streams, an address that changes with the item gets an object of
   its own, and so does a variable that a clause gives each item or worker a copy of. */
function_analysis *analyze_function(const vec<stream_blocks> &streams);

/* What a loop calls gets more of the budget, if this comes before the analysis of the function around it. */
void summarize_callees_in(const region *loop);

void free_analysis(function_analysis *analysis);

/* The same function as it would run without its streams: no copies, and no elements. */
function_analysis *without_streams(function_analysis *analysis);

const effects &effects_of(function_analysis *analysis, gimple *statement);

/* Whether a call may use the global `decl` other than through its arguments. */
bool callee_names(gimple *statement, tree decl);

/* Adds `variable` and every object that its value at `use` may lead to. */
void collect_reachable(function_analysis *analysis, tree variable, gimple *use, hash_set<object *> *result);
void add_reachable(function_analysis *analysis, object *thing, hash_set<object *> *result);

/* Adds the whole objects into which the pointer `variable` itself may point at `use`. */
void collect_targets(function_analysis *analysis, tree variable, gimple *use, hash_set<object *> *result);

/* The function's variable through which `thing` is reached, for a message; or null. */
tree variable_leading_to(function_analysis *analysis, object *thing);

/* Finds the bytes of `holder` in which a pointer to `thing` may lie. */
bool find_pointer_to(function_analysis *analysis, const object *thing, object *holder, byte_range *bytes);

/* The stream in which the call that creates `thing` stands, or null. */
const annotation *stream_creating(function_analysis *analysis, const object *thing);

/* The assignment that gives the register `variable` its value at `use`, if there is just one. */
gimple *definition_at(function_analysis *analysis, tree variable, gimple *use);

#endif
