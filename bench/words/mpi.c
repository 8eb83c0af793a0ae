/* Every rank maps the file and counts a part of it; the tables are merged in a tree. */
#include <err.h>

#include "../spmd.h"
#include "range.h"

static void send_counts(const struct counts *counts, int to) {
    MPI_Send(counts, sizeof *counts, MPI_BYTE, to, 0, MPI_COMM_WORLD);
    MPI_Send(counts->entries, counts->room * sizeof *counts->entries, MPI_BYTE, to, 0, MPI_COMM_WORLD);
    MPI_Send(counts->spellings, counts->spellings_size, MPI_BYTE, to, 0, MPI_COMM_WORLD);
}

static struct counts receive_counts(int from) {
    struct counts counts;
    MPI_Recv(&counts, sizeof counts, MPI_BYTE, from, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    counts.entries = malloc(counts.room * sizeof *counts.entries + 1);
    counts.spellings = malloc(counts.spellings_room + 1);
    if (!counts.entries || !counts.spellings) errx(EXIT_FAILURE, "out of memory");
    MPI_Recv(counts.entries, counts.room * sizeof *counts.entries, MPI_BYTE, from, 0, MPI_COMM_WORLD,
             MPI_STATUS_IGNORE);
    MPI_Recv(counts.spellings, counts.spellings_size, MPI_BYTE, from, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return counts;
}

struct counts count_text(const struct text *text) {
    struct counts counts = {0};
    long size = text->end - text->start;
    start_ranks();
    count_range(&counts, text, start_of_share(size, rank), start_of_share(size, rank + 1));
    int step = 1;
    for (; step < ranks && rank % (2 * step) == 0; step *= 2) {
        if (rank + step >= ranks) continue;
        struct counts other = receive_counts(rank + step);
        merge_counts(&counts, &other);
    }
    if (rank != 0) send_counts(&counts, rank - step);
    end_ranks();
    return counts;
}
