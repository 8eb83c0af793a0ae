/* Bare launches: no argument is set between them, and none has an event. */
#include "../opencl/twin.h"
#include "launch.h"

static const char source[] = OPENCL_SOURCE(kernel void count_up(global int *x) { x[get_global_id(0)]++; });

void count_up(int x[LENGTH], int times) {
    static struct twin twin;
    static cl_kernel kernel;
    static cl_mem array;
    if (!kernel) {
        twin = twin_open(source);
        kernel = twin_kernel(&twin, "count_up");
        array = twin_array(&twin, LENGTH * sizeof *x, NULL);
        SET(kernel, 0, array);
    }
    twin_write(&twin, array, LENGTH * sizeof *x, x);
    for (int time = 0; time < times; time++) twin_launch(&twin, kernel, LENGTH, 1);
    twin_read(&twin, array, LENGTH * sizeof *x, x);
}
