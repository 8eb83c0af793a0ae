#ifndef CELL_H
#define CELL_H

#include "flow.h"

static const int opposite[DIRECTIONS] = {0, 3, 4, 1, 2, 7, 8, 5, 6};
static const float relaxation = 1.7f, push = 1e-5f;

static inline int wrapped(int at, int size) { return at < 0 ? size - 1 : at == size ? 0 : at; }

/* A wall sends back what has arrived; in the fluid it moves towards equilibrium. */
static inline void collide(int width, int height, unsigned char is_solid[height][width],
                           const float arrived[DIRECTIONS], float to[DIRECTIONS][height][width], int y, int x) {
    float density = 0, east = 0, north = 0;
    for (int d = 0; d < DIRECTIONS; d++) {
        density += arrived[d];
        east += step_x[d] * arrived[d];
        north += step_y[d] * arrived[d];
    }
    east = east / density + push;
    north = north / density;
    float base = 1 - 1.5f * (east * east + north * north);
    for (int d = 0; d < DIRECTIONS; d++) {
        float along = step_x[d] * east + step_y[d] * north;
        float equilibrium = weight[d] * density * (base + 3 * along + 4.5f * along * along);
        float relaxed = arrived[d] + relaxation * (equilibrium - arrived[d]), bounced = arrived[opposite[d]];
        to[d][y][x] = is_solid[y][x] ? bounced : relaxed;
    }
}

static inline void update_cell(int width, int height, unsigned char is_solid[height][width],
                               float from[DIRECTIONS][height][width], float to[DIRECTIONS][height][width], int y,
                               int x) {
    float arrived[DIRECTIONS];
    for (int d = 0; d < DIRECTIONS; d++)
        arrived[d] = from[d][wrapped(y - step_y[d], height)][wrapped(x - step_x[d], width)];
    collide(width, height, is_solid, arrived, to, y, x);
}

#endif
