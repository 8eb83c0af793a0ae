#ifndef SPAR_SUMMARIES_REACH_H
#define SPAR_SUMMARIES_REACH_H

#include "spar/abi-claims.h"
#include "summaries/program.h"

/* Replaces the ranges in `asked` by those of the function's summary, if it has a fine one. */
void read_callee_reach(struct program *program, struct spar_callee_reach *asked);

#endif
