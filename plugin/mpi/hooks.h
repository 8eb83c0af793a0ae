/* What mpi changes in the code of every file. */
#ifndef SPAR_MPI_HOOKS_H
#define SPAR_MPI_HOOKS_H

/* Returns whether the file has main. */
bool add_hooks();

#endif
