/* The hand-written OpenCL twin of examples/dot-product. */
#include "../opencl/twin.h"
#include "dot-product/correlate.h"

static const char source[] = OPENCL_SOURCE( //
    kernel void products(int lag, long n, global const double *restrict x, global const double *restrict y,
                         global double *restrict partials, local double *tree) {
        double sum = 0;
        for (long i = get_global_id(0); i < n; i += get_global_size(0)) sum += x[i] * y[i + lag];
        uint item = get_local_id(0);
        tree[item] = sum;
        for (uint reach = get_local_size(0) / 2; reach > 0; reach /= 2) {
            barrier(CLK_LOCAL_MEM_FENCE);
            if (item < reach) tree[item] += tree[item + reach];
        }
        if (item == 0) partials[get_group_id(0)] = tree[0];
    });

enum { ITEMS_PER_UNIT = 2048 };

void correlate(long n, int lags, const double x[n], const double y[n + lags], double out[lags]) {
    struct twin twin = twin_open(source);
    if (!twin.group[0]) twin.group[0] = 256, twin.group[1] = 1;
    cl_uint units;
    CHECK(clGetDeviceInfo(twin_device(), CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, NULL));
    size_t groups = (size_t)units * ITEMS_PER_UNIT / twin.group[0];
    double sums[groups];
    cl_kernel kernel = twin_kernel(&twin, "products");
    cl_mem first = twin_array(&twin, n * sizeof *x, x), second = twin_array(&twin, (n + lags) * sizeof *y, y);
    cl_mem partials = twin_array(&twin, sizeof sums, NULL);
    SET(kernel, 1, n), SET(kernel, 2, first), SET(kernel, 3, second), SET(kernel, 4, partials);
    CHECK(clSetKernelArg(kernel, 5, twin.group[0] * sizeof(double), NULL));
    for (int lag = 0; lag < lags; lag++) {
        SET(kernel, 0, lag);
        twin_launch(&twin, kernel, groups * twin.group[0], 1);
        twin_read(&twin, partials, sizeof sums, sums);
        out[lag] = 0;
        for (size_t i = 0; i < groups; i++) out[lag] += sums[i];
    }
}
