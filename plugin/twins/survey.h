/* What twins/ knows about the functions that the loops reach, and about the places that they access. */
#ifndef SPAR_TWINS_SURVEY_H
#define SPAR_TWINS_SURVEY_H

#include "effects/accesses.h"

enum place_kind {
    PLACE_CONTEXT, /* the loop's context */
    PLACE_RECORD,  /* another record of the runtime's, whose pointers lead to the item's own memory */
    PLACE_OWN,     /* the item's or the worker's own, or constant */
    PLACE_STEADY,  /* memory that is older than the run */
    PLACE_ANY
};

struct place {
    place_kind kind;
    tree name; /* an identifier, or null */

    bool is_followed() const {
        return kind >= PLACE_STEADY;
    }
};

struct reached_function {
    cgraph_node *node;
    bool is_root = false; /* the runtime calls it */
    bool is_called_indirectly = false;
    auto_vec<gcall *> callers; /* in reached functions */
    auto_vec<reached_function *> callees;
    bool has_hooks = false, writes = false, releases = false, may_lock = false; /* its own statements */
    bool has_open_reads = false; /* some loop that reaches it leaves those to SPAR_CHECK */
    tree twin = NULL_TREE;
};

struct survey {
    auto_delete_vec<reached_function> functions;
    hash_map<tree, reached_function *> by_decl; /* twins too */
    hash_map<tree, place> parameters;           /* what each points into */
    hash_set<tree> copied_variables;            /* into which a reached function copies a struct */
    hash_map<tree, unsigned> site_numbers;      /* by the identifier that spells the site's line */
    auto_vec<tree> sites;

    reached_function *find(tree function) {
        reached_function **found = by_decl.get(function);
        return found ? *found : NULL;
    }
};

/* places.cc */
place place_of_reference(survey *all, tree reference);
place place_of_target(survey *all, tree pointer);

/* Whether only statements of this file that name the variable can touch it. */
bool is_out_of_reach(tree variable);

/* hooks.cc.  The function in this file that a call runs, if it can have a twin; otherwise null. */
cgraph_node *followed_callee(const gcall *call);

/* Sets the flags that say which hooks the function would call. */
void survey_hooks(survey *all, reached_function *function);

/* Adds the hooks to the current function, a twin, and leads its calls to twins. */
void add_hooks(survey *all);

#endif
