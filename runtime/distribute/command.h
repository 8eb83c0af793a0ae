/* The root's side of the messages: sends the orders that owners.h has planned, and takes the replies. */
#ifndef SPAR_DISTRIBUTE_COMMAND_H
#define SPAR_DISTRIBUTE_COMMAND_H

#include "distribute/owners.h"

/* Gives each rank its planned work, and makes the root's own moves.  With a split, the ranks go on to run their shares
   of it, on the contexts that `contexts` has by rank.  Those that are asked for write-backs owe a reply, and with
   `wants_replies` all do. */
void send_orders(const struct split *split, void *const *contexts, bool wants_replies);

/* Waits for the replies, and applies the write-backs.  With a loop, its ranks' contexts are replaced by their
   results, and their outcomes are filled in. */
void take_replies(const struct spar_loop *loop, void **contexts, struct share_outcome *outcomes);

#endif
