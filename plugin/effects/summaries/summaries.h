/* Summaries: what each function of this file does to memory, in a form that needs no trees.  They go into the object
   file, with the regions that call code in other files, and the link settles the one by the other. */
#ifndef SPAR_EFFECTS_SUMMARIES_SUMMARIES_H
#define SPAR_EFFECTS_SUMMARIES_SUMMARIES_H

#include "syntax/annotation.h"

/* Call the first before anything is lowered, and the second after all regions. */
void summarize_file();
void emit_summaries();

struct region_part {
    const char *name; /* as in "the sink" */
    bool is_serial;
    bool is_unvouched = false;
};

/* The part of a stream's epilogue, which can race with nothing. */
const int RUNS_ALONE = INT_MAX;

/* A call of malloc that stands for a copy which the link may find needless; see spar_copy_flag. */
struct guessed_copy {
    gimple *allocation;
    tree original;
    unsigned number, guesses;
    bool is_of_result;
};

/* A pointer in a struct that `statement` copies, which the next statements replace. */
struct replaced_member {
    gimple *statement;
    HOST_WIDE_INT offset;
};

/* What the link needs to know of a stream or a marked loop in the current function. */
struct region_outline {
    const annotation *mark;
    bool is_automatic = false;
    auto_vec<region_part> parts;
    mutable hash_map<basic_block, int> parts_by_block; /* from 1; or RUNS_ALONE */
    auto_vec<tree> copied_globals;                     /* those of `own` and `own_elements` that are global */
    mutable hash_set<tree> own;                        /* variables of which each item or worker has its own */
    mutable hash_set<tree> own_elements;               /* pointers to elements of which it has */
    mutable hash_map<tree, HOST_WIDE_INT> counters;    /* a marked loop's indices, with their steps */
    mutable hash_set<gimple *> elements;               /* statements that give a pointer another target for each item */
    mutable hash_set<gimple *> snapshots;              /* reads that an earlier part makes for the item */
    mutable hash_set<gimple *> stand_ins;              /* for the code that copies buffers */
    auto_vec<guessed_copy> guesses;
    auto_vec<replaced_member> replaced;
};

void add_own_variable(region_outline *outline, tree variable, bool is_about_elements);

/* Each returns a pointer to a struct spar_assumptions.  A loop that calls nothing unseen has a null pointer. */
tree summarize_region(const region_outline &outline);
tree summarize_node(tree function, bool is_serial, location_t location);

#endif
