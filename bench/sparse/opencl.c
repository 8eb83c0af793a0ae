/* The hand-written OpenCL twin of examples/sparse. */
#include "../opencl/twin.h"
#include "sparse/sparse.h"

static const char source[] = OPENCL_SOURCE( //
    kernel void multiply(int rows, global const int *restrict start, global const int *restrict column,
                         global const float *restrict value, global const float *restrict x, global float *restrict y) {
        int row = get_global_id(0);
        if (row >= rows) return;
        float sum = 0;
        for (int k = start[row], end = start[row + 1]; k < end; k++) sum += value[k] * x[column[k]];
        y[row] = sum;
    });

void spread(const struct sparse_matrix *matrix, float *x, float *spare, int pairs) {
    (void)spare;
    struct twin twin = twin_open(source);
    size_t size = matrix->rows * sizeof *x;
    cl_mem start = twin_array(&twin, (matrix->rows + 1) * sizeof(int), matrix->start);
    cl_mem column = twin_array(&twin, matrix->entries * sizeof(int), matrix->column);
    cl_mem value = twin_array(&twin, matrix->entries * sizeof(float), matrix->value);
    cl_mem vectors[] = {twin_array(&twin, size, x), twin_array(&twin, size, NULL)};
    cl_kernel kernels[2];
    for (int i = 0; i < 2; i++) {
        cl_kernel kernel = kernels[i] = twin_kernel(&twin, "multiply");
        SET(kernel, 0, matrix->rows), SET(kernel, 1, start), SET(kernel, 2, column), SET(kernel, 3, value);
        SET(kernel, 4, vectors[i]), SET(kernel, 5, vectors[1 - i]);
    }
    for (int pair = 0; pair < pairs; pair++)
        for (int i = 0; i < 2; i++) twin_launch(&twin, kernels[i], matrix->rows, 1);
    twin_read(&twin, vectors[0], size, x);
}
