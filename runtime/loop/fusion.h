/* Whether adjacent loops may run as one, for the values that their arguments have in this run.  */
#ifndef SPAR_LOOP_FUSION_H
#define SPAR_LOOP_FUSION_H

#include "loop/launch.h"

/* A cell that holds both.  */
struct cell cells_joined(struct cell a, struct cell b);

/* Whether the cells of different iterations have no byte in common.  */
bool keeps_iterations_apart(struct cell cell, const uint64_t *count);

bool is_written_earlier(const struct launch *launch, struct byte_range range);

/* Whether what each iteration shares with the earlier loops, it shares only with their iteration of the same number.
    */
bool may_follow_at_once(const struct launch *launch);

#endif
