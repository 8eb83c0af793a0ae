/* Whether the program may go on with memory that items have changed ahead of a jump out of the loop. */
#ifndef SPAR_STREAM_CHECK_LATER_USES_H
#define SPAR_STREAM_CHECK_LATER_USES_H

#include "stream/plan/plan.h"

struct later_use {
    gimple *user = NULL;         /* that this file shows */
    bool escapes = false;        /* or else code that it does not show gets the memory as the loop left it */
    bool returns = false;        /* the function may return after the jump, with no use of its own */
    tree destructor = NULL_TREE; /* in another file, that is given the memory; only the link can tell what it does */

    bool is_possible() const {
        return user || escapes;
    }
};

/* See spar_item_await_failures. */
enum ways_out { BY_JUMPS, BY_FAILURES };

/* Only to release or reset the memory is no use of it, unless the items ahead may have freed it. */
later_use find_later_use(stream_plan *plan, const use &ahead, ways_out ways = BY_JUMPS);

/* The same for the globals of other files, which items have changed in that part. */
bool may_use_other_files_later(stream_plan *plan, unsigned part, ways_out ways);

bool is_foreign_function(tree callee);

/* Whether the function may name a variable once an exception from this part has left the loop. */
bool is_named_after_throw(stream_plan *plan, unsigned part, tree variable);

#endif
