/* The hand-written OpenCL twin of examples/cholesky. */
#include "../opencl/twin.h"
#include "cholesky/cholesky.h"

static const char source[] = OPENCL_SOURCE(
    kernel void row(int k, int n, global const double *restrict a, global double *restrict u) {
        int x = get_global_id(0) + k;
        if (x < n) u[k * n + x] = a[k * n + x] / sqrt(a[k * n + k]);
    }

    kernel void update(int k, int n, global double *restrict a, global const double *restrict u) {
        int x = get_global_id(0) + k + 1, y = get_global_id(1) + k + 1;
        if (x < n && x >= y) a[y * n + x] -= u[k * n + y] * u[k * n + x];
    });

void factor(int n, double a[n][n], double u[n][n]) {
    struct twin twin = twin_open(source), line = twin;
    line.group[0] = 256, line.group[1] = 1;
    cl_kernel row = twin_kernel(&twin, "row"), update = twin_kernel(&twin, "update");
    cl_mem rest = twin_array(&twin, n * sizeof *a, a), upper = twin_array(&twin, n * sizeof *u, NULL);
    CHECK(clEnqueueFillBuffer(twin.queue, upper, &(double){0}, sizeof(double), 0, n * sizeof *u, 0, NULL, NULL));
    SET(row, 1, n), SET(row, 2, rest), SET(row, 3, upper);
    SET(update, 1, n), SET(update, 2, rest), SET(update, 3, upper);
    for (int k = 0; k < n; k++) {
        SET(row, 0, k), SET(update, 0, k);
        twin_launch(&line, row, n - k, 1);
        if (k + 1 < n) twin_launch(&twin, update, n - k - 1, n - k - 1);
    }
    twin_read(&twin, upper, n * sizeof *u, u);
}
