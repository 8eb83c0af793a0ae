#include <mpi.h>
#include <spar.h>
#include <stdio.h>

static int table[3000];

int main(void) {
    int rank;
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int i = 0; i < 3000; i++) table[i] = rank;
    if (rank == 0) {
        spar_mpi_attach(MPI_COMM_WORLD);
#pragma spar gpu distribute
        for (int i = 0; i < 3000; i++) table[i] += 10;
        spar_mpi_detach();
    } else {
        spar_mpi_serve(MPI_COMM_WORLD);
    }
    int sum = 0, sums[3];
    for (int i = 0; i < 3000; i++) sum += table[i];
    MPI_Gather(&sum, 1, MPI_INT, sums, 1, MPI_INT, 0, MPI_COMM_WORLD);
    if (rank == 0) printf("%d %d %d\n", sums[0], sums[1], sums[2]);
    MPI_Finalize();
}
