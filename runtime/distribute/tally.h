/* What SPAR_STATS learns of distributed loops, on the root.  Call these only if the process is observed. */
#ifndef SPAR_DISTRIBUTE_TALLY_H
#define SPAR_DISTRIBUTE_TALLY_H

#include <stddef.h>

#include "core/observation.h"

void tally_distributed_run(void);
void tally_blocks(int from_rank, int to_rank, size_t bytes);

#endif
