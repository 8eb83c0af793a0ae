/* Compares the formulas for where an item writes a buffer with those for where it reads. */
#ifndef SPAR_STREAM_SHAPE_FILLS_H
#define SPAR_STREAM_SHAPE_FILLS_H

#include "stream/check/reuse.h"

/* Whether each item writes other elements, and some read takes no account of which:

       for (int k = 0; k < count[i]; k++) seen[k] = ...;
       use(seen[7]);                                       */
bool reads_apart_from_fills(stream_plan *plan, const reuse &uses);

#endif
