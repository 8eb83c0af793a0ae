#include "observe.h"
#include <stdio.h>
#include <stdlib.h>

enum { ROWS = 6000, COLUMNS = 8192 };

static void *allocate(size_t bytes) {
    void *memory = malloc(bytes);
    if (!memory) exit(EXIT_FAILURE);
    return memory;
}

static void add_neighbours(int (*from)[COLUMNS], long *sums) {
#pragma spar gpu distribute
    for (int row = 1; row < ROWS - 1; row++) sums[row] += from[row - 1][0] + from[row + 1][COLUMNS - 1];
}

/* 188 MB that rank 0 never needs, whatever unknown code it calls. */
int main(void) {
    int(*matrix)[COLUMNS] = allocate(ROWS * sizeof *matrix);
    static long sums[ROWS];
#pragma spar gpu distribute
    for (int row = 0; row < ROWS; row++)
        for (int column = 0; column < COLUMNS; column++) matrix[row][column] = row + column;
    for (int step = 0; step < 10; step++) {
        add_neighbours(matrix, sums);
#pragma spar gpu
        for (int row = 0; row < ROWS; row++) sums[row] /= 2;
        observe_sleep(1);
    }
    printf("%ld %d\n", sums[ROWS - 2], matrix[ROWS - 1][7]);
    observe_expect(observe_peak_rss_mb() < 140, "rank 0 holds only its share");
}
