#include "flow.h"

#include "cell.h"

static void step(int width, int height, unsigned char is_solid[height][width], float from[DIRECTIONS][height][width],
                 float to[DIRECTIONS][height][width]) {
#pragma spar gpu collapse(2) distribute
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++) update_cell(width, height, is_solid, from, to, y, x);
}

void flow(int width, int height, unsigned char is_solid[height][width], float cells[DIRECTIONS][height][width],
          float spare[DIRECTIONS][height][width], int pairs) {
    for (int pair = 0; pair < pairs; pair++) {
        step(width, height, is_solid, cells, spare);
        step(width, height, is_solid, spare, cells);
    }
}
