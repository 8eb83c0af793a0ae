/* Remembers the ranges of a kernel's latest runs.  Working them out costs more than a launch, and a time-step loop asks
   the same few questions over and over.  */
#ifndef SPAR_LOOP_RECALL_H
#define SPAR_LOOP_RECALL_H

#include "loop/launch.h"

/* Bits, for what an argument does in the formulas.  A mere base only has numbers added, to give its own addresses.  */
enum { IS_BASE = 1, IS_NUMBER = 2 };

void find_roles(const struct spar_kernel *kernel, unsigned char *zeroed_roles);

/* Does what find_ranges would for arguments with these values, if a run like this one is remembered.  */
bool recall_ranges(struct launch *launch, const uint64_t *values);

void remember_ranges(const struct launch *launch);

#endif
