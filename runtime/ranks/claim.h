/* One stream, graph or thread's distributed loops at a time has the other ranks: its globals take the place of theirs,
   and it reads all messages to the root. */
#ifndef SPAR_RANKS_CLAIM_H
#define SPAR_RANKS_CLAIM_H

#include <stdbool.h>

/* Starts and stops the offer.  The result is false if something has the ranks now. */
void offer_ranks(void);
bool withdraw_ranks(void);

/* First brings back what the thread's distributed loops have left there. */
bool claim_ranks(void);
void release_ranks(void);

/* Whether this thread made the offer. */
bool is_attached_thread(void);

#endif
