#include "rows.h"

#include <stddef.h>

#include "lattice-boltzmann/cell.h"

/* update_cell for all of a row but its ends.  GCC does not vectorise the wrapping subscripts, even in a peeled loop. */
static void update_interior(int width, int height, unsigned char is_solid[height][width],
                            float from[DIRECTIONS][height][width], float to[DIRECTIONS][height][width], int y) {
    const float *source[DIRECTIONS];
    for (int d = 0; d < DIRECTIONS; d++) source[d] = from[d][wrapped(y - step_y[d], height)];
#pragma GCC ivdep
    for (ptrdiff_t x = 1; x < width - 1; x++) {
        float arrived[DIRECTIONS];
        for (int d = 0; d < DIRECTIONS; d++) arrived[d] = source[d][x - step_x[d]];
        collide(width, height, is_solid, arrived, to, y, x);
    }
}

void update_rows(int width, int height, void *is_solid, void *from, void *to, int first, int end) {
    for (int y = first; y < end; y++) {
        update_cell(width, height, is_solid, from, to, y, 0);
        update_interior(width, height, is_solid, from, to, y);
        update_cell(width, height, is_solid, from, to, y, width - 1);
    }
}
