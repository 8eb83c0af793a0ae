/* Tuned twins of nests.c: a product in register tiles, a stencil that marches along z, and a warp for each sparse row.  */
#include "../opencl/twin.h"
#include "nests.h"

enum { TILE = 128, SIDE = 8, COLUMN = 32, WARP = 32, ROWS_IN_GROUP = 4 };

static const char source[] = OPENCL_SOURCE(
    enum {TILE = 128, DEPTH = 8, COLUMN = 32, WARP = 32, ROWS_IN_GROUP = 4};

    kernel __attribute__((reqd_work_group_size(16, 16, 1))) void product(
        int n, global const float *restrict a, global const float *restrict b, global float *restrict c) {
        local float4 left[2][DEPTH][TILE / 4 + 1], right[2][DEPTH][TILE / 4];
        int x = get_local_id(0), y = get_local_id(1), own = y * 16 + x;
        int top = get_group_id(1) * TILE, first = get_group_id(0) * TILE;
        global const float4 *from_a = (global const float4 *)(a + (top + own / 2) * n) + own % 2;
        global const float4 *from_b = (global const float4 *)(b + own / 32 * n + first) + own % 32;
        float4 sums[8][2] = {{0}}, next_a = *from_a, next_b = *from_b;
        for (int k = 0, side = 0; k < n; k += DEPTH, side ^= 1) {
            local float *column = (local float *)left[side][own % 2 * 4] + own / 2;
            column[0] = next_a.x;
            column[TILE + 4] = next_a.y;
            column[2 * (TILE + 4)] = next_a.z;
            column[3 * (TILE + 4)] = next_a.w;
            right[side][own / 32][own % 32] = next_b;
            barrier(CLK_LOCAL_MEM_FENCE);
            if (k + DEPTH < n) {
                next_a = *(from_a += DEPTH / 4);
                next_b = *(from_b += DEPTH / 4 * n);
            }
            __attribute__((opencl_unroll_hint(DEPTH))) for (int d = 0; d < DEPTH; d++) {
                float4 up = left[side][d][y], down = left[side][d][16 + y];
                float rows[8] = {up.x, up.y, up.z, up.w, down.x, down.y, down.z, down.w};
                __attribute__((opencl_unroll_hint(8))) for (int r = 0; r < 8; r++) {
                    sums[r][0] += rows[r] * right[side][d][x];
                    sums[r][1] += rows[r] * right[side][d][16 + x];
                }
            }
        }
        __attribute__((opencl_unroll_hint(8))) for (int r = 0; r < 8; r++) {
            global float4 *row = (global float4 *)(c + (top + r / 4 * 64 + y * 4 + r % 4) * n + first);
            row[x] = sums[r][0];
            row[16 + x] = sums[r][1];
        }
    }

    kernel void stencil(int n, global const float *restrict from, global float *restrict to) {
        int x = get_global_id(0), y = get_global_id(1) % n, first = get_global_id(1) / n * COLUMN + 1;
        if (x < 1 || x >= n - 1 || y < 1 || y >= n - 1 || first >= n - 1) return;
        int at = (first * n + y) * n + x;
        float below = from[at - n * n], here = from[at];
        __attribute__((opencl_unroll_hint(4))) for (int z = first; z < min(first + COLUMN, n - 1); z++, at += n * n) {
            float above = from[at + n * n];
            to[at] = (below + above + from[at - n] + from[at + n] + from[at - 1] + from[at + 1] + 2 * here) * 0.125f;
            below = here;
            here = above;
        }
    }

    kernel __attribute__((reqd_work_group_size(WARP, ROWS_IN_GROUP, 1))) void sparse(
        int rows, global const int *restrict start, global const int *restrict column,
        global const double *restrict value, global const double *restrict x, global double *restrict y) {
        local double sums[ROWS_IN_GROUP][WARP];
        int lane = get_local_id(0), row = get_global_id(1), end = row < rows ? start[row + 1] : 0;
        local double *own = sums[get_local_id(1)];
        double sum = 0;
        for (int k = (row < rows ? start[row] : 0) + lane; k < end; k += WARP) sum += value[k] * x[column[k]];
        own[lane] = sum;
        for (int step = WARP / 2; step > 0; step /= 2) {
            barrier(CLK_LOCAL_MEM_FENCE);
            if (lane < step) own[lane] += own[lane + step];
        }
        if (lane == 0 && row < rows) y[row] = own[0];
    });

void product(int n, const float *a, const float *b, float *c, int times) {
    struct twin twin = twin_open(source);
    twin.group[0] = twin.group[1] = TILE / SIDE;
    size_t size = (size_t)n * n * sizeof *a;
    cl_kernel kernel = twin_kernel(&twin, "product");
    cl_mem left = twin_array(&twin, size, a), right = twin_array(&twin, size, b), out = twin_array(&twin, size, NULL);
    SET(kernel, 0, n), SET(kernel, 1, left), SET(kernel, 2, right), SET(kernel, 3, out);
    for (int time = 0; time < times; time++) twin_launch(&twin, kernel, n / SIDE, n / SIDE);
    twin_read(&twin, out, size, c);
}

void stencil(int n, float *a, float *b, int times) {
    struct twin twin = twin_open(source);
    size_t size = (size_t)n * n * n * sizeof *a;
    cl_kernel kernel = twin_kernel(&twin, "stencil");
    cl_mem grids[] = {twin_array(&twin, size, a), twin_array(&twin, size, b)};
    SET(kernel, 0, n);
    for (int step = 0; step < 2 * times; step++) {
        SET(kernel, 1, grids[step % 2]), SET(kernel, 2, grids[1 - step % 2]);
        twin_launch(&twin, kernel, n, (size_t)n * ((n + COLUMN - 1) / COLUMN));
    }
    twin_read(&twin, grids[0], size, a);
}

void sparse(int rows, const int *start, const int *column, const double *value, const double *x, double *y, int times) {
    struct twin twin = twin_open(source);
    twin.group[0] = WARP;
    twin.group[1] = ROWS_IN_GROUP;
    cl_kernel kernel = twin_kernel(&twin, "sparse");
    size_t count = start[rows] + 1;
    cl_mem arrays[] = {twin_array(&twin, (rows + 1) * sizeof *start, start),
                       twin_array(&twin, count * sizeof *column, column),
                       twin_array(&twin, count * sizeof *value, value), twin_array(&twin, rows * sizeof *x, x),
                       twin_array(&twin, rows * sizeof *y, NULL)};
    SET(kernel, 0, rows);
    for (int i = 0; i < 5; i++) SET(kernel, i + 1, arrays[i]);
    for (int time = 0; time < times; time++) twin_launch(&twin, kernel, WARP, rows);
    twin_read(&twin, arrays[4], rows * sizeof *y, y);
}
