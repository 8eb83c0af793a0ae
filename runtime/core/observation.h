/* SPAR_STATS and SPAR_TRACE: whether anybody looks, and the end of the program, when both are written. */
#ifndef SPAR_CORE_OBSERVATION_H
#define SPAR_CORE_OBSERVATION_H

#include <stdbool.h>

/* Set with the other settings, before any stream or loop.  The last is true if either of the others is. */
extern bool keeps_statistics, keeps_trace, is_observed;

void read_observation_settings(void);

/* Another process will say what to keep, and fetch it.  Call before the settings are read, if possible. */
void observe_for_root(void);
void observe(bool statistics, bool trace);

#endif
