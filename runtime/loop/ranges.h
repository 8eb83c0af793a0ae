#ifndef SPAR_LOOP_RANGES_H
#define SPAR_LOOP_RANGES_H

#include "loop/pieces.h"

/* Fetches the arguments that lie in memory, and works out each pointer's ranges; the other arguments have their values,
   and all else is zero.  Returns null, or the reason why this run cannot go to a device.  */
const char *find_ranges(const struct launch *launch);

/* Reads ARGUMENT's value from where it is `fetched`.  False if a loop that is fused with this one is yet to write it.
    */
bool fetch_value(const struct launch *launch, struct launch_argument *argument);

/* A fetched value stands for the whole run only if no other pointer lets the loop change it.  */
bool may_overwrite_fetched(const struct launch *launch);

/* Of an access in the walk's present piece.  */
struct cell cell_of(struct walk *walk, const struct linear *address, const struct linear *size);

#endif
