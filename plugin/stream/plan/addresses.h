/* The addresses that a stream's statements touch in memory that is not the item's own, and the checks at run time that
   keep two items from meeting there.  See spar/abi-claims.h. */
#ifndef SPAR_STREAM_PLAN_ADDRESSES_H
#define SPAR_STREAM_PLAN_ADDRESSES_H

#include "effects/footprints/patterns.h"
#include "stream/plan/plan.h"

struct shared_access {
    footprint made;
    gimple *statement;
    unsigned number; /* among the statement's footprints */
    block_facts *where;
    auto_vec<const use *, 2> uses;     /* what the points-to analysis makes of it */
    auto_vec<const use *, 2> all_uses; /* those, and the ones to the item's own memory */
    pattern by_item;                   /* in terms of the values from before the loop */
    int compared = -1;                 /* its place in address_plan::compared */
    bool needs_claim = false;
    bool is_claimed = false;
};

/* A call of the runtime, to be put before a statement. */
struct pattern_call {
    gimple *place;
    pattern bytes;
    unsigned flags;          /* spar_claim_flag; or for an undo, whether the call is sure to write */
    const footprint *unseen; /* if the callee's summary is to give the bytes */
};

struct address_plan {
    auto_delete_vec<shared_access> accesses;
    auto_vec<footprint> writes; /* all of the stream's, to its items' own memory too */

    auto_vec<pattern> compared;
    auto_vec<spar_pattern_pair> pairs;

    auto_vec<pattern_call> claims;
    unsigned claiming_segment = SOURCE, last_claimed_segment = SOURCE;
    unsigned first_claimed_part = 0, last_claimed_part = 0; /* as in spar_stream */

    auto_vec<const footprint *>
        late; /* if all that the first such part claims is late: where an item may wait instead */

    auto_vec<pattern_call> undone;
    auto_vec<const shared_access *> logged; /* stores in callees that log what they overwrite */
    hash_set<gimple *> private_stores; /* those that cannot, since they also write memory that ends with the item */
    tree log_key = NULL_TREE;
};

/* addresses.cc */
void find_shared_accesses(stream_plan *plan);

/* The access in terms of what `place` can see: the end of a block of `segment`, or the access's own statement. */
pattern pattern_at(stream_plan *plan, const shared_access &access, gimple *place, unsigned segment);

/* Lets the part of `call` see the variables of its pattern. */
void note_variables(stream_plan *plan, const pattern_call &call);

/* aliases.cc */
bool is_items_own(stream_plan *plan, const use &made);
bool types_may_meet(const footprint &first, const footprint &second);
bool is_same_memory(const shared_access &first, const shared_access &second);
bool may_alias(const shared_access &first, const shared_access &second);

/* claims.cc: once the blocks have their segments; and once they have their parts. */
void plan_address_checks(stream_plan *plan);
void place_claims(stream_plan *plan);

/* Whether claims keep the two uses in order, though they may be to the same memory. */
bool is_claimed(const stream_plan *plan, const conflict &found);

#endif
