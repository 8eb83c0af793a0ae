/* The hand-written OpenCL twin of examples/matrix-product. */
#include "../opencl/twin.h"
#include "matrix-product/product.h"

static const char source[] = OPENCL_SOURCE(
    enum {TILE = 16};

    kernel void plain(int n, global const float *restrict a, global const float *restrict b, global float *restrict c) {
        int x = get_global_id(0), y = get_global_id(1);
        if (x >= n || y >= n) return;
        float sum = 0;
        for (int k = 0; k < n; k++) sum += a[y * n + k] * b[k * n + x];
        c[y * n + x] = sum;
    }

    kernel __attribute__((reqd_work_group_size(TILE, TILE, 1))) void tiled(
        int n, global const float *restrict a, global const float *restrict b, global float *restrict c) {
        local float a_tile[TILE][TILE], b_tile[TILE][TILE];
        int x = get_local_id(0), y = get_local_id(1), column = get_global_id(0), row = get_global_id(1);
        float sum = 0;
        for (int first = 0; first < n; first += TILE) {
            a_tile[y][x] = row < n && first + x < n ? a[row * n + first + x] : 0;
            b_tile[y][x] = first + y < n && column < n ? b[(first + y) * n + column] : 0;
            barrier(CLK_LOCAL_MEM_FENCE);
            for (int k = 0; k < TILE; k++) sum += a_tile[y][k] * b_tile[k][x];
            barrier(CLK_LOCAL_MEM_FENCE);
        }
        if (row < n && column < n) c[row * n + column] = sum;
    });

static void run(int in_tiles, int n, const void *a, const void *b, void *c) {
    static struct twin twin;
    static cl_kernel kernel;
    static cl_mem left, right, out;
    size_t size = (size_t)n * n * sizeof(float);
    if (!kernel) {
        twin = twin_open(source);
        if (in_tiles) twin.group[0] = twin.group[1] = TILE;
        kernel = twin_kernel(&twin, in_tiles ? "tiled" : "plain");
        left = twin_array(&twin, size, NULL), right = twin_array(&twin, size, NULL),
        out = twin_array(&twin, size, NULL);
        SET(kernel, 0, n), SET(kernel, 1, left), SET(kernel, 2, right), SET(kernel, 3, out);
    }
    twin_write(&twin, left, size, a);
    twin_write(&twin, right, size, b);
    twin_launch(&twin, kernel, n, n);
    twin_read(&twin, out, size, c);
}

void multiply(int n, const float a[n][n], const float b[n][n], float c[n][n]) { run(0, n, a, b, c); }
void multiply_in_tiles(int n, const float a[n][n], const float b[n][n], float c[n][n]) { run(1, n, a, b, c); }
