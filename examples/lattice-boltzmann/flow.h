#ifndef FLOW_H
#define FLOW_H

enum { DIRECTIONS = 9 };

/* At rest; east, north, west and south; then the diagonals in the same turn. */
static const int step_x[DIRECTIONS] = {0, 1, 0, -1, 0, 1, -1, -1, 1},
                 step_y[DIRECTIONS] = {0, 0, 1, 0, -1, 1, 1, -1, -1};
static const float weight[DIRECTIONS] = {4 / 9.0f,  1 / 9.0f,  1 / 9.0f,  1 / 9.0f, 1 / 9.0f,
                                         1 / 36.0f, 1 / 36.0f, 1 / 36.0f, 1 / 36.0f};

/* Takes twice so many steps.  cells has the density that moves in each direction, before and after. */
void flow(int width, int height, unsigned char is_solid[height][width], float cells[DIRECTIONS][height][width],
          float spare[DIRECTIONS][height][width], int pairs);

#endif
