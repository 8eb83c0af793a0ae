/* The root's side of speculation on other ranks: tells them whose turn has come and which item leaves, and keeps them
   until that is final.  All of these need the progress lock and the run's, unless they say otherwise. */
#ifndef SPAR_RANKS_TURNS_H
#define SPAR_RANKS_TURNS_H

#include "ranks/dispatch.h"

/* Before the run, with no lock. */
void prepare_turns(struct dispatch *dispatch);

struct turn_news latest_news(const struct dispatch *dispatch);

/* For a process that ends in the middle of the run.  The first needs no lock, and is safe in a signal handler; it
   returns whether the ranks may have something to undo.  The second needs just the progress lock. */
bool note_last_item(struct dispatch *dispatch);
struct turn_news last_news(const struct dispatch *dispatch);

/* An item of a batch waits for its turn.  Queues the `done` before it for the next part, and the rest again. */
void keep_item_away(struct dispatch *dispatch, struct peer *peer, const struct ticket *ticket, unsigned done);

/* Returns whether any rank was due some. */
bool send_news(struct dispatch *dispatch);

/* How many of the `count` items at the head of a part's queue may leave now. */
unsigned items_free_to_leave(const struct dispatch *dispatch, unsigned part, unsigned count);

/* Whether only one more batch can get the oldest item through this part, since items that wait hold all places. */
bool needs_relief(const struct dispatch *dispatch, unsigned part);

/* Whether the ranks know all that they need to end the run. */
bool may_close_ranks(const struct dispatch *dispatch);

#endif
