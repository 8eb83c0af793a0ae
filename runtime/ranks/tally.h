/* What SPAR_STATS and SPAR_TRACE learn of the ranks.  The root's settings hold for all, and the root writes for all. */
#ifndef SPAR_RANKS_TALLY_H
#define SPAR_RANKS_TALLY_H

#include "core/observation.h"
#include "stream/run.h"

/* Both are collective: for the end of a join, and for when the servers have stopped. */
void share_observation_settings(void);
void gather_observations(void);

/* Call the rest only on the root, and only if it is observed. */
void tally_rank_work(int rank, struct tally work);

/* The root has packed or unpacked a message since `start`. */
void tally_message(int rank, bool is_outward, size_t bytes, int64_t start);

#endif
