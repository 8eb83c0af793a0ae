/* For peers in which every rank runs main, and takes an equal share of the work. */
#ifndef SPMD_H
#define SPMD_H

#include <mpi.h>
#include <stdlib.h>

static int rank, ranks;

static inline void start_ranks(void) {
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
}

static inline long start_of_share(long whole, int owner) { return whole * owner / ranks; }

/* Only rank 0 goes on, to print the result. */
static inline void end_ranks(void) {
    MPI_Finalize();
    if (rank != 0) exit(EXIT_SUCCESS);
}

#endif
