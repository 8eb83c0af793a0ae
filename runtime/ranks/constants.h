/* A rank makes most C++ constants for itself.  This finds the parts that could tell those from the root's, and so need
   the root's for the length of a run.  The files must be locked. */
#ifndef SPAR_RANKS_CONSTANTS_H
#define SPAR_RANKS_CONSTANTS_H

#include "ranks/closure.h"

/* Adds the root's constants to the globals of such parts.  There is a closure for each of the offload's stages. */
void name_roots_constants(const struct spar_offload *offload, struct closure *closures);

/* Whether a part uses any of them. */
bool replaces_constants(const struct closure *closure);

/* Whether a static that the code uses may get another value on another rank, from the locale or the rounding. */
bool may_take_other_setting(const struct closure *closure);

/* Whether every rank has the constants that the merge functions of distributed loops use.  This one locks the files. */
bool merges_have_constants(void);

#endif
