/* The runs of main.c as MPI_Bcast and MPI_Reduce, with one item on each rank. */
#define _POSIX_C_SOURCE 200809L
#include <mpi.h>

#include "count.h"
#include "restart.h"

static void iterate(int runs, int rank, int microseconds, double state[LENGTH]) {
    for (int run = 0; run < runs; run++) {
        double mine[LENGTH] = {0}, sums[LENGTH];
        MPI_Bcast(state, LENGTH, MPI_DOUBLE, 0, MPI_COMM_WORLD);
        contribute(rank, microseconds, state, mine);
        MPI_Reduce(mine, sums, LENGTH, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);
        if (rank == 0) advance(state, sums);
    }
}

int main(int argc, char **argv) {
    if (argc != 2 && argc != 3) errx(EXIT_FAILURE, "usage: %s RUNS [MICROSECONDS]", argv[0]);
    int runs = parse_count(argv[1]), microseconds = argc == 3 ? parse_count(argv[2]) : 0, rank;
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    double state[LENGTH] = {0};
    iterate(WARM_UP_RUNS, rank, microseconds, state);
    long long start = nanoseconds();
    iterate(runs, rank, microseconds, state);
    if (rank == 0) {
        report_time_since(start);
        print_state(state);
    }
    MPI_Finalize();
}
