/* The hand-written OpenCL twin of examples/jacobi. */
#include "../opencl/twin.h"
#include "jacobi/jacobi.h"

static const char source[] = OPENCL_SOURCE( //
    kernel void relax(int n, global const float *restrict from, global float *restrict to) {
        int x = get_global_id(0) + 1, y = get_global_id(1) + 1, at = y * n + x;
        if (x < n - 1 && y < n - 1) to[at] = 0.25f * (from[at - n] + from[at + n] + from[at - 1] + from[at + 1]);
    });

void relax(int n, float grid[n][n], float spare[n][n], int pairs) {
    if (n < 3) return;
    struct twin twin = twin_open(source);
    cl_kernel there = twin_kernel(&twin, "relax"), back = twin_kernel(&twin, "relax");
    cl_mem first = twin_array(&twin, n * sizeof *grid, grid), second = twin_array(&twin, n * sizeof *spare, spare);
    SET(there, 0, n), SET(there, 1, first), SET(there, 2, second);
    SET(back, 0, n), SET(back, 1, second), SET(back, 2, first);
    for (int pair = 0; pair < pairs; pair++) {
        twin_launch(&twin, there, n - 2, n - 2);
        twin_launch(&twin, back, n - 2, n - 2);
    }
    twin_read(&twin, first, n * sizeof *grid, grid);
}
