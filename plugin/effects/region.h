/* The blocks of an annotated loop in the current function, and the variables that they use. */
#ifndef SPAR_EFFECTS_REGION_H
#define SPAR_EFFECTS_REGION_H

#include "syntax/markers.h"

/* For range-based loops over a block's edges. */
inline array_slice<edge> successors(basic_block block) {
    return {vec_safe_address(block->succs), EDGE_COUNT(block->succs)};
}
inline array_slice<edge> predecessors(basic_block block) {
    return {vec_safe_address(block->preds), EDGE_COUNT(block->preds)};
}

template <typename visitor> void for_each_statement(basic_block block, visitor visit) {
    for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
        visit(gsi_stmt(at));
}

struct region {
    auto_vec<basic_block> blocks; /* in reverse postorder, the entry first */
    mutable auto_bitmap members;  /* by block index */
    auto_vec<edge> exits;
};

/* Needs emit/normalize.h first.
   Collects what is reachable from `entry` without passing a marker of `mark` of the kind `last` (or MARKER_END).
   In C, exception edges are removed; C++ needs emit/exceptions.h first.  Returns false, after an error, if the
   blocks cannot move to another function: a jump into them, setjmp, alloca, va_start, asm goto, computed goto. */
bool find_region(region *result, basic_block entry, const annotation *mark, marker_kind last = MARKER_END);

inline bool region_has(const region *blocks, const_basic_block block) {
    return bitmap_bit_p(blocks->members, block->index);
}

/* The marker that `block` holds, or null. */
gimple *marker_in(basic_block block);

/* The marker of this annotation and kind that `block` holds, or null. */
gimple *marker_in(basic_block block, const annotation *mark, marker_kind kind);

/* The block of the current function that holds it, or null. */
basic_block find_marker(const annotation *mark, marker_kind kind);

enum mention_kind {
    MENTION_READ,
    MENTION_ASSIGN, /* the whole variable is given a value */
    MENTION_UPDATE, /* a part of it is */
    MENTION_ADDRESS
};

struct mention {
    tree variable; /* a local, parameter, result or global */
    mention_kind kind;
};

/* The variables that a statement names, reads first.  Clobbers and debug statements name none. */
void collect_mentions(gimple *statement, vec<mention> *result);
bool statement_names(gimple *statement, tree decl);

/* Which variables may be read before they are assigned again, from the start of each block, inside the region. */
struct liveness {
    hash_map<tree, unsigned> numbers;
    auto_vec<tree> variables; /* every one that the region names, by number, in order of first mention */
    hash_map<basic_block, bitmap> live;
    bitmap_obstack storage;

    /* Edges into `cut` are ignored, which gives liveness within one iteration. */
    liveness(const region *blocks, basic_block cut);
    ~liveness() {
        bitmap_obstack_release(&storage);
    }
};

bool is_live_at(liveness *result, tree variable, basic_block block);

/* Whether the current function may read the value that the region leaves in a variable. */
bool is_live_after(const region *blocks, tree variable);

/* Those from which the current function cannot return; nor `throw`, if that counts as a way out. */
void find_fatal_blocks(bitmap fatal, bool counts_throws = false);

/* Whether only an abandoned item takes the edge; see emit/waiting-calls.h. */
bool only_abandons(edge step);

#endif
