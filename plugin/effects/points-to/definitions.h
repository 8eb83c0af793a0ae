/* Which assignments a register variable may have its value from, in a function that is not in SSA form. */
#ifndef SPAR_EFFECTS_POINTS_TO_DEFINITIONS_H
#define SPAR_EFFECTS_POINTS_TO_DEFINITIONS_H

#include "syntax/annotation.h"

struct definition {
    gimple *statement;          /* null: the value that the function was entered with */
    bool carried;               /* reaches the use from an earlier item of the stream that holds both */
    bool is_first_only = false; /* made before the stream, and replaced by its first item */
};

struct definitions {
    hash_map<tree, vec<gimple *>> assignments;
    hash_map<basic_block, const annotation *> streams; /* the caller says which blocks lie in which stream */

    explicit definitions(function *body);
    ~definitions();
};

const annotation *stream_of(definitions *all, const gimple *statement);

/* A local iterator of a vector or a string, or a pointer that a reference is bound to.  It has definitions, as a register does: those are also the calls that may change it. */
bool is_iterator_variable(tree variable);

/* Every assignment of `variable`. */
const vec<gimple *> &assignments_of(definitions *all, tree variable);

void reaching_definitions(definitions *all, tree variable, gimple *use, vec<definition> *result);

/* The only assignment that reaches `use` from the same item, or null. */
gimple *single_definition(definitions *all, tree variable, gimple *use);

#endif
