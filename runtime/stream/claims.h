/* Which earlier items each item must wait for; spar/abi-claims.h has the idea.  One serial part makes the claims, with
   no lock.  The scheduler has the run's lock when it asks about them. */
#ifndef SPAR_STREAM_CLAIMS_H
#define SPAR_STREAM_CLAIMS_H

#include "stream/run.h"

struct claims *claims_create(const struct run *run);
void claims_destroy(struct claims *claims); /* which may be null */

/* Whether items should start at once, and wait in spar_item_await_claims if they come to it. */
bool claims_can_wait(const struct run *run);
void claims_are_due_at_start(struct claims *claims); /* which may be null; so from now on they should not */

/* How many of these items, from the first, no earlier one holds back.  If one thread will take them `in_order`, they
   do not hold back one another. */
unsigned claims_allow(const struct run *run, struct span items, bool in_order);

/* The items have passed the last part that their claims are for. */
void claims_release(struct claims *claims, struct span items);

/* In lockstep, where each item is number 0: it is done. */
void claims_clear(struct claims *claims);

#endif
