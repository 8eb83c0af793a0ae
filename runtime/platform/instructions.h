/* Keeps a variant from running on a processor that lacks its instructions, whatever a platform file says. */
#ifndef SPAR_PLATFORM_INSTRUCTIONS_H
#define SPAR_PLATFORM_INSTRUCTIONS_H

#include "assumptions/assumptions.h"

/* The instructions that an assumption allows and the processor lacks, or null. */
const char *missing_instructions(const struct assumption *assumption);

/* The same for the text of a `target` attribute.  The result lies in `room`. */
const char *missing_target(const char *target, char room[LONGEST_TEXT + 1]);

#endif
