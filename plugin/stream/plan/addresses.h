/* The addresses that a stream's statements touch in memory that is not the item's own, and the checks at run time that
   keep two items from meeting there.  See spar/abi-claims.h. */
#ifndef SPAR_STREAM_PLAN_ADDRESSES_H
#define SPAR_STREAM_PLAN_ADDRESSES_H

#include "effects/atomics.h"
#include "effects/footprints/patterns.h"
#include "effects/summaries/excerpts.h"
#include "stream/plan/plan.h"

struct shared_access {
    footprint made;
    gimple *statement;
    unsigned number; /* among the statement's footprints */
    block_facts *where;
    auto_vec<const use *, 2> uses;     /* what the points-to analysis makes of it */
    auto_vec<const use *, 2> all_uses; /* those, and the ones to the item's own memory */
    footprint settled;                 /* in terms of the values from before the loop */
    pattern by_item;                   /* likewise */
    int compared = -1;                 /* its place in address_plan::compared */
    bool needs_claim = false;
    bool claims_everything = false;
    bool is_in_shared_row = false; /* a call in another part may come to it through a table */
    bool is_claimed = false;
    bool is_guessed = false; /* the claim ignores what prototypes allow, so it excuses no conflict */
};

/* A call of the runtime, to be put before a statement. */
struct pattern_call {
    gimple *place;
    pattern bytes;
    unsigned flags;          /* spar_claim_flag; or for an undo, whether the call is sure to write */
    const footprint *unseen; /* if the callee's summary is to give the bytes */
};

/* A call into another file, in terms of what `place` can see. */
struct call_site {
    gimple *place = NULL;
    footprint made;
    auto_vec<unsigned> flags; /* a footprint_flag for each argument */
};

struct unseen_call {
    footprint made, by_item;
    gimple *statement;
    unsigned number; /* among the statement's footprints */
    block_facts *where;
    auto_vec<unsigned> flags;
    bool is_seen = false;         /* the callee is in this file, but has accesses that no pattern bounds */
    bool has_footprints = false;  /* and others that are among the stream's */
    bool has_inner_calls = false; /* it stands for its callee's calls into other files too */
    bool may_clash = false;       /* by what its prototype allows */
    unsigned undo_flags = 0;      /* footprint_flag */
    auto_vec<tree> destructors;   /* as in later_use */
    bool needs_claim = false;
    call_site claim, undo;
    excerpt *stretch = NULL; /* if it stands for statements of the stream */
};

struct address_plan {
    auto_delete_vec<shared_access> accesses;
    auto_delete_vec<unseen_call> calls;
    auto_delete_vec<excerpt> excerpts;
    auto_vec<footprint> writes; /* all of the stream's, to its items' own memory too */

    auto_vec<pattern> compared;
    auto_vec<spar_pattern_pair> pairs;

    auto_vec<pattern_call> claims;
    bool always_claims = false; /* otherwise a run decides, by what the calls touch */
    unsigned claiming_segment = SOURCE, last_claimed_segment = SOURCE;
    unsigned first_claimed_part = 0, last_claimed_part = 0; /* as in spar_stream */

    auto_vec<const footprint *>
        late; /* if all that the first such part claims is late: where an item may wait instead */

    tree site = NULL_TREE; /* a pointer to the spar_footprints of all the accesses and calls */
    auto_vec<tree> site_values;

    auto_vec<pattern_call> undone;
    auto_delete_vec<unseen_call> undone_excerpts; /* one before each statement that needs it */
    auto_vec<const shared_access *> logged;       /* stores in callees that log what they overwrite */
    hash_set<gimple *> private_stores;    /* those that cannot, since they also write memory that ends with the item */
    hash_set<gimple *> unfollowed;        /* statements whose footprints stop short of some callee */
    auto_vec<atomic_operation> additions; /* that are logged, so that a jump can subtract them */
    auto_vec<atomic_operation> diverted;  /* the other changes, which an item that runs on makes to a copy */
    tree log_key = NULL_TREE;
};

inline bool undoes_callees(const stream_plan *plan) {
    bool undoes = !plan->addresses->undone.is_empty() || !plan->addresses->logged.is_empty() ||
                  !plan->addresses->undone_excerpts.is_empty();
    for (const unseen_call *call : plan->addresses->calls)
        undoes |= call->undo.place != NULL;
    return undoes;
}

/* addresses.cc */
void find_shared_accesses(stream_plan *plan);

/* The access in terms of what `place` can see: the end of a block of `segment`, or the access's own statement.  With
   `ignores_guesses`, a function that is known by its prototype alone is taken not to change the pointers on the way. */
pattern pattern_at(stream_plan *plan, const shared_access &access, gimple *place, unsigned segment,
                   bool ignores_guesses = false);

void find_site(stream_plan *plan, const unseen_call &call, gimple *place, unsigned segment, call_site *site);

/* Lets the part of `call` see the variables of its pattern. */
void note_variables(stream_plan *plan, const pattern_call &call);
void note_variables(stream_plan *plan, const call_site &site);

/* Of the program: in another file, or behind a pointer. */
bool calls_unseen_code(stream_plan *plan, gimple *statement);

bool may_be_shared(stream_plan *plan, const use &made);

/* A copy that a clause makes, or a pointer in one, is no concern of the other parts. */
bool is_in_copy(const stream_plan *plan, tree address);

bool is_host_variable(tree variable);
bool has_address(const stream_plan *plan, tree variable, bool is_before_loop);

/* calls.cc */
void note_own_arguments(stream_plan *plan, unseen_call *call);
bool has_loose_update(const vec<footprint> &found);
void accesses_of_call(const stream_plan *plan, const unseen_call &call, vec<shared_access *> *result);
void prepare_claims_for_calls(stream_plan *plan);

/* Whether an access that has no formula may meet another part's, in one member of a struct. */
bool walks_into_rival(const stream_plan *plan, const shared_access &walk);

/* excerpts.cc.  The first comes after the other claims, and returns whether it has added any. */
bool claim_excerpts(stream_plan *plan);
void undo_excerpt(stream_plan *plan, const unseen_call &call, unsigned flags);

/* aliases.cc */
bool is_items_own(stream_plan *plan, object *thing);
bool types_may_meet(const footprint &first, const footprint &second);
bool is_same_memory(const shared_access &first, const shared_access &second);
bool may_alias(const shared_access &first, const shared_access &second);

/* Whether an item has always left the one segment when a later item is in the other. */
bool is_in_order(const stream_plan *plan, unsigned earlier, unsigned later);

inline bool is_fixed(const pattern &bytes) {
    return !bytes.varies && integer_zerop(bytes.item_stride);
}

/* A program that takes a lock has its own idea of the order. */
inline bool can_be_checked(const shared_access &access) {
    return !access.by_item.is_lost && !access.made.is_locked;
}

/* claims.cc: once the blocks have their segments; and once they have their parts. */
void plan_address_checks(stream_plan *plan);
void place_claims(stream_plan *plan);

/* A statement at the end of the last block of `segment` that the item runs on its way to `block`; or null. */
gimple *claiming_place(stream_plan *plan, basic_block block, unsigned segment);

/* What a claim's flags say of the segment that makes the access; see SPAR_CLAIM_SERIAL_SHIFT. */
unsigned serial_claim_flags(const stream_plan *plan, unsigned segment);

/* Whether claims keep the two uses in order, though they may be to the same memory. */
bool is_claimed(const stream_plan *plan, const conflict &found);

#endif
