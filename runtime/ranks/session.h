#ifndef SPAR_RANKS_SESSION_H
#define SPAR_RANKS_SESSION_H

/* On the root of a job that a launcher started, dismisses the other ranks and finishes MPI.  Elsewhere, or a second
   time, it does nothing. */
void end_launch(void);

#endif
