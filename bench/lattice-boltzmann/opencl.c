/* The hand-written OpenCL twin of examples/lattice-boltzmann. */
#include "../opencl/twin.h"
#include "lattice-boltzmann/flow.h"

static const char source[] = OPENCL_SOURCE(
    constant int step_x[9] = {0, 1, 0, -1, 0, 1, -1, -1, 1}; constant int step_y[9] = {0, 0, 1, 0, -1, 1, 1, -1, -1};
    constant int opposite[9] = {0, 3, 4, 1, 2, 7, 8, 5, 6};
    constant float weight[9] = {4 / 9.0f, 1 / 9.0f, 1 / 9.0f, 1 / 9.0f, 1 / 9.0f, 1 / 36.0f, 1 / 36.0f, 1 / 36.0f,
                                1 / 36.0f};

    kernel void advance(int width, int height, global const uchar *restrict is_solid, global const float *restrict from,
                        global float *restrict to) {
        int x = get_global_id(0), y = get_global_id(1), plane = width * height;
        if (x >= width || y >= height) return;
        const int columns[3] = {x + 1 == width ? 0 : x + 1, x, x == 0 ? width - 1 : x - 1};
        const int rows[3] = {y + 1 == height ? 0 : y + 1, y, y == 0 ? height - 1 : y - 1};
        float arrived[9], density = 0, east = 0, north = 0;
        _Pragma("unroll") for (int d = 0; d < 9; d++) {
            arrived[d] = from[d * plane + rows[step_y[d] + 1] * width + columns[step_x[d] + 1]];
            density += arrived[d];
            east += step_x[d] * arrived[d];
            north += step_y[d] * arrived[d];
        }
        east = east / density + 1e-5f;
        north = north / density;
        float base = 1 - 1.5f * (east * east + north * north);
        bool bounces = is_solid[y * width + x];
        _Pragma("unroll") for (int d = 0; d < 9; d++) {
            float along = step_x[d] * east + step_y[d] * north;
            float equilibrium = weight[d] * density * (base + 3 * along + 4.5f * along * along);
            to[d * plane + y * width + x] =
                bounces ? arrived[opposite[d]] : arrived[d] + 1.7f * (equilibrium - arrived[d]);
        }
    });

void flow(int width, int height, unsigned char is_solid[height][width], float cells[DIRECTIONS][height][width],
          float spare[DIRECTIONS][height][width], int pairs) {
    struct twin twin = twin_open(source);
    cl_mem walls = twin_array(&twin, height * sizeof *is_solid, is_solid);
    cl_mem grids[] = {twin_array(&twin, DIRECTIONS * sizeof *cells, cells),
                      twin_array(&twin, DIRECTIONS * sizeof *spare, NULL)};
    cl_kernel kernels[2];
    for (int i = 0; i < 2; i++) {
        cl_kernel kernel = kernels[i] = twin_kernel(&twin, "advance");
        SET(kernel, 0, width), SET(kernel, 1, height), SET(kernel, 2, walls), SET(kernel, 3, grids[i]),
            SET(kernel, 4, grids[1 - i]);
    }
    for (int pair = 0; pair < pairs; pair++)
        for (int i = 0; i < 2; i++) twin_launch(&twin, kernels[i], width, height);
    twin_read(&twin, grids[0], DIRECTIONS * sizeof *cells, cells);
}
