#ifndef SPAR_RANKS_SERVER_H
#define SPAR_RANKS_SERVER_H

#include <stdbool.h>

/* Runs the root's batches until it says to stop.  A rank that goes on afterwards gets its globals back after each run.
   Returns false if the root has ended in the middle of a run, whose workers may still be busy. */
bool serve_root(bool goes_on);

#endif
