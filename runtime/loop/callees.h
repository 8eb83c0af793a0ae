/* Checks before each run that what a loop's calls into other files touch keeps its iterations apart.  */
#ifndef SPAR_LOOP_CALLEES_H
#define SPAR_LOOP_CALLEES_H

#include <spar/abi.h>
#include <stdbool.h>

/* False if the run is to go in order.  The first clash gets one line on stderr.  */
bool callees_stay_apart(const struct spar_loop *loop, const void *context, uint64_t iterations);

#endif
