/* The types that a pointer into a constant may have.  libspar compares them with the pointers that travel. */
#ifndef SPAR_MPI_CONSTANT_PARTS_H
#define SPAR_MPI_CONSTANT_PARTS_H

#include "mpi/facts.h"

void note_parts_of_constant(tree variable, fact_list *facts);

#endif
