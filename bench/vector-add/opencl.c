/* The hand-written OpenCL twin of examples/vector-add. */
#include "../opencl/twin.h"
#include "vector-add/add.h"

static const char source[] = OPENCL_SOURCE( //
    kernel void add(long n, global const float *restrict a, global const float *restrict b,
                    global float *restrict sum) {
        size_t i = get_global_id(0);
        if (i < n) sum[i] = a[i] + b[i];
    });

void add(long n, const float a[n], const float b[n], float sum[n]) {
    static struct twin twin;
    static cl_kernel kernel;
    static cl_mem left, right, out;
    size_t size = n * sizeof *a;
    if (!kernel) {
        twin = twin_open(source);
        kernel = twin_kernel(&twin, "add");
        left = twin_array(&twin, size, NULL), right = twin_array(&twin, size, NULL),
        out = twin_array(&twin, size, NULL);
        SET(kernel, 0, n), SET(kernel, 1, left), SET(kernel, 2, right), SET(kernel, 3, out);
    }
    twin_write(&twin, left, size, a);
    twin_write(&twin, right, size, b);
    twin_launch(&twin, kernel, n, 1);
    twin_read(&twin, out, size, sum);
}
