#include "lattice-boltzmann/flow.h"
#include "rows.h"

static void step(int width, int height, unsigned char is_solid[height][width], float from[DIRECTIONS][height][width],
                 float to[DIRECTIONS][height][width]) {
#pragma omp for schedule(runtime)
    for (int y = 0; y < height; y++) update_rows(width, height, is_solid, from, to, y, y + 1);
}

void flow(int width, int height, unsigned char is_solid[height][width], float cells[DIRECTIONS][height][width],
          float spare[DIRECTIONS][height][width], int pairs) {
#pragma omp parallel
    for (int pair = 0; pair < pairs; pair++) {
        step(width, height, is_solid, cells, spare);
        step(width, height, is_solid, spare, cells);
    }
}
