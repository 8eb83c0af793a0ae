#include "jacobi.h"

static void step(int n, float from[n][n], float to[n][n]) {
#pragma spar gpu collapse(2)
    for (int y = 1; y < n - 1; y++)
        for (int x = 1; x < n - 1; x++)
            to[y][x] = 0.25f * (from[y - 1][x] + from[y + 1][x] + from[y][x - 1] + from[y][x + 1]);
}

void relax(int n, float grid[n][n], float spare[n][n], int pairs) {
    for (int pair = 0; pair < pairs; pair++) {
        step(n, grid, spare);
        step(n, spare, grid);
    }
}
