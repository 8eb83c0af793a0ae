/* The spar_stage attribute. */
#ifndef SPAR_SYNTAX_STAGES_H
#define SPAR_SYNTAX_STAGES_H

#include "syntax/annotation.h"
#include "syntax/tokens.h"

struct stage_options {
    unsigned replicas; /* replicate(N), or 0 */
    bool serial;
    bool local;
    bool gpu;
    bool is_unvouched; /* the compiler has chosen it, and it calls what only the link can see */
};

bool is_stage(const_tree function);

/* What all the declarations of `function` say together; all zero if it is no stage. */
stage_options options_of_stage(const_tree function);

/* Adds the loop clauses of a gpu stage to `mark`, with names found by `lookup`.  False after an error. */
bool read_stage_clauses(tree function, annotation *mark, name_lookup *lookup, void *scope);

void copy_stage_options(const_tree from, tree to);

/* Whether a stream treats the calls of `function` as stages. */
bool is_stage_of(const annotation *stream, const_tree function);

/* The annotation of statements that are a stage.  Without a name, they go by their line. */
annotation *new_stage(location_t location, stage_options given, const char *name = NULL);

/* Of `#pragma spar stage`; null after an error. */
annotation *parse_stage(token_reader *reader, location_t location);

tree handle_stage_attribute(tree *node, tree name, tree arguments, int flags, bool *discard);

/* [[spar::stage]] */
tree handle_scoped_stage_attribute(tree *node, tree name, tree arguments, int flags, bool *discard);

#endif
