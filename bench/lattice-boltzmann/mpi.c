/* Each rank updates a band of rows.  What leaves its outer rows travels while it works on the inner ones. */
#include <err.h>

#include "../spmd.h"
#include "lattice-boltzmann/flow.h"
#include "rows.h"

static void step(int width, int height, unsigned char is_solid[height][width], float from[DIRECTIONS][height][width],
                 float to[DIRECTIONS][height][width]) {
    int first = start_of_share(height, rank), last = start_of_share(height, rank + 1) - 1, count = 0;
    MPI_Request requests[2 * DIRECTIONS];
    update_rows(width, height, is_solid, from, to, first, first + 1);
    update_rows(width, height, is_solid, from, to, last, last + 1);
    for (int d = 0; d < DIRECTIONS; d++) {
        if (step_y[d] == 0) continue;
        int leaving = step_y[d] > 0 ? last : first,
            arriving = ((step_y[d] > 0 ? first - 1 : last + 1) + height) % height;
        MPI_Irecv(to[d][arriving], width, MPI_FLOAT, (rank - step_y[d] + ranks) % ranks, d, MPI_COMM_WORLD,
                  &requests[count++]);
        MPI_Isend(to[d][leaving], width, MPI_FLOAT, (rank + step_y[d] + ranks) % ranks, d, MPI_COMM_WORLD,
                  &requests[count++]);
    }
    update_rows(width, height, is_solid, from, to, first + 1, last);
    MPI_Waitall(count, requests, MPI_STATUSES_IGNORE);
}

void flow(int width, int height, unsigned char is_solid[height][width], float cells[DIRECTIONS][height][width],
          float spare[DIRECTIONS][height][width], int pairs) {
    start_ranks();
    if (ranks < 2 || height < ranks) errx(EXIT_FAILURE, "it needs two ranks or more, and a row for each");
    for (int pair = 0; pair < pairs; pair++) {
        step(width, height, is_solid, cells, spare);
        step(width, height, is_solid, spare, cells);
    }
    int starts[ranks], sizes[ranks];
    for (int owner = 0; owner < ranks; owner++) {
        starts[owner] = start_of_share(height, owner) * width;
        sizes[owner] = start_of_share(height, owner + 1) * width - starts[owner];
    }
    for (int d = 0; d < DIRECTIONS; d++)
        MPI_Gatherv(rank ? cells[d][0] + starts[rank] : MPI_IN_PLACE, sizes[rank], MPI_FLOAT, cells[d], sizes, starts,
                    MPI_FLOAT, 0, MPI_COMM_WORLD);
    end_ranks();
}
