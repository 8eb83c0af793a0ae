#ifndef SPAR_RANKS_LAUNCHER_OUTPUT_H
#define SPAR_RANKS_LAUNCHER_OUTPUT_H

/* mpirun gives each rank a terminal, on which stdio writes every line at once.  If the launcher's own output goes to none, this
   gives stdout the buffer that it would have without the launcher. */
void buffer_like_launcher(void);

#endif
