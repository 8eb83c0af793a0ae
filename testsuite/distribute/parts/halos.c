#include <stdio.h>
#include <stdlib.h>

enum { PLANES = 4, ROWS = 400, COLUMNS = 256 };

int main(void) {
#ifdef ADJACENT
    int(*now)[ROWS][COLUMNS] = malloc(2 * PLANES * sizeof *now), (*next)[ROWS][COLUMNS] = now + PLANES;
#else
    int(*now)[ROWS][COLUMNS] = malloc(PLANES * sizeof *now), (*next)[ROWS][COLUMNS] = malloc(PLANES * sizeof *now);
#endif
#pragma spar gpu distribute collapse(2)
    for (int y = 0; y < ROWS; y++)
        for (int x = 0; x < COLUMNS; x++)
            for (int p = 0; p < PLANES; p++) now[p][y][x] = p + x * y;
    for (int step = 0; step < 100; step++) {
#pragma spar gpu distribute collapse(2)
        for (int y = 0; y < ROWS; y++)
            for (int x = 0; x < COLUMNS; x++)
                for (int p = 0; p < PLANES; p++) next[p][y][x] = now[p][p == 0 && y ? y - 1 : y][x] + 1;
        void *last = now;
        now = next, next = last;
    }
    printf("%d\n", now[0][ROWS - 1][3]);
#ifndef ADJACENT
    free(next);
#endif
    free(now);
}
