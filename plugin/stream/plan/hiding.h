/* The statements whose addresses an item has not yet got when it makes its claims.

   A function in another file is believed to hand back memory of its own.  One that is given something else for each
   item, as in `account_of(&jobs[i])`, may instead *lend* what that leads to: as its result, or inside the item's memory. */
#ifndef SPAR_STREAM_PLAN_HIDING_H
#define SPAR_STREAM_PLAN_HIDING_H

#include "stream/plan/addresses.h"

/* After the other claims.  A statement may come several times. */
void find_hiding(stream_plan *plan, unsigned segment, vec<gimple *> *result);

/* Whether the call's own claim would be for other addresses than it will have. */
bool has_hidden_arguments(stream_plan *plan, const unseen_call &call);

/* Whether it may write what no argument shows when it starts, or what only seems to be the item's own. */
bool has_unknown_writes(stream_plan *plan, gimple *statement);

/* Whether an object of this type leads to nothing but its own containers. */
bool owns_all(tree type);

/* Whether other items may have some of these objects too, and nobody vouches for that. */
bool has_shared_data(stream_plan *plan, hash_set<object *> &objects);

bool may_be_lent(stream_plan *plan, const object *root);
bool may_get_lent_pointers(stream_plan *plan, const use &made);

#endif
