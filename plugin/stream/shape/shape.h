/* Changes a stream's code so that it can be cut: moves statements into the source, gives items copies of buffers, and
   chooses the stages if the programmer has not.  All of it goes by the plan's uses and by each block's segment. */
#ifndef SPAR_STREAM_SHAPE_SHAPE_H
#define SPAR_STREAM_SHAPE_SHAPE_H

#include "stream/plan/plan.h"

enum shape_outcome { SHAPE_KEPT, SHAPE_CHANGED /* the plan is out of date */, SHAPE_REFUSED };

/* For a planned stream that has stages.  After `may_move`, statements stay where they are. */
shape_outcome mend_stream(stream_plan *plan, bool may_move);

/* For one that has none, and whose uses have been collected. */
shape_outcome choose_stages(stream_plan *plan, bool may_move);

/* An error if a later part still reaches memory of which it should have a copy. */
bool check_copies(stream_plan *plan);

/* motion.cc: moves those that it can out of the later parts, and returns whether there were any. */
bool move_into_source(stream_plan *plan, const vec<gimple *> &statements);

/* Moves assignments to registers past `work`, as `sum * 31` in `sum = sum * 31 + f(i)`.  Returns whether any could. */
bool delay_operands(stream_plan *plan, const vec<gimple *> &operands, hash_set<gimple *> *work);

/* refills.cc: whether each item may have a copy of this whole object for the parts after the source. */
bool can_copy(stream_plan *plan, object *whole);

/* What a reader in another file returns, or keeps in its record, may be a buffer that it refills.  Only the link can tell.  Lists
   those that can be copied along with `buffers`. */
void guess_buffers(stream_plan *plan, const vec<object *> &buffers, vec<object *> *guesses);

/* copying.cc: adds what `copy` clauses name.  Returns whether all of that can be copied, and unless it is a trial, has been. */
bool copy_for_items(stream_plan *plan, const vec<object *> &wholes, const vec<object *> &guesses,
                    bool is_trial = false);

/* members.cc: copies one member that some of those reads are in, and returns whether there was one. */
bool copy_member(stream_plan *plan, const vec<const use *> &reads);

/* member-copies.cc: with the analysis that follows, takes that copy back if it is wrong.  Returns whether it was. */
bool revoke_member_copy(stream_plan *plan);

/* For a stream that stays a plain loop. */
void drop_copies(stream_shape *shape);

/* With the pointers that lead there. */
bool can_copy_alone(stream_plan *plan, object *whole);

/* weights.cc: roughly in nanoseconds, with a loop or a call of unseen code counted as HEAVY. */
const unsigned HEAVY = 100;
unsigned weight_of(gimple *statement);
bool is_work(stream_plan *plan, const block_facts *node); /* of the body, and worth a stage */

inline bool is_in_later_part(const stream_plan *plan, const block_facts *facts) {
    return facts->segment != SOURCE && (facts->continues || facts->next_stage != NO_STAGE) &&
           facts->block != plan->begin;
}

#endif
