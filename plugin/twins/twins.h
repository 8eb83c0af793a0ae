/* Gives the functions that marked loops and streams reach their twins for SPAR_CHECK=1; see spar/abi-check.h. */
#ifndef SPAR_TWINS_TWINS_H
#define SPAR_TWINS_TWINS_H

/* Runs after the early optimisers, so that a twin starts small and their work is done once. */
void add_twins();

/* For PLUGIN_OVERRIDE_GATE. */
void skip_warnings_in_twins(void *gate, void *);

#endif
