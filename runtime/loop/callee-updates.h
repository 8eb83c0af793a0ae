/* What functions of other files do behind the pointers that a loop hands them, as in `add(&sums[key[i]], x)`.  */
#ifndef SPAR_LOOP_CALLEE_UPDATES_H
#define SPAR_LOOP_CALLEE_UPDATES_H

#include <spar/abi.h>
#include <stdbool.h>

/* For each of the callees: the bytes that it writes, if it reads some of them too, and holds no lock.  */
const struct spar_byte_range *updated_by_callees(const struct spar_updates *updates);

bool some_callee_updates(const struct spar_updates *updates);

#endif
