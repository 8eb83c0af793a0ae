/* The fixes for a race.  One is offered only if the checks accept it, and nothing shows that it would change the result. */
#ifndef SPAR_STREAM_CHECK_ADVICE_H
#define SPAR_STREAM_CHECK_ADVICE_H

#include "stream/check/trial.h"

/* What the error about a race names: the variable that leads to the memory, or else the memory's root. */
const void *subject_of(stream_plan *plan, const conflict &found);

/* `races` have one subject, and `shown` is the one in the error.  Returns whether any fix was offered. */
bool offer_fixes(stream_plan *plan, stream_trial *trial, const vec<const conflict *> &races, const conflict &shown);

/* Whether the use is what a shell command does to the process's standard streams. */
bool runs_command(const use &made);

#endif
