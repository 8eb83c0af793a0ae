/* Succeeds if some OpenCL platform has a CPU device.  It does not use libspar, whose faults must fail tests rather than
   make them UNSUPPORTED. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

enum { MAX_PLATFORMS = 16 };

int main(void) {
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint count;
    if (clGetPlatformIDs(MAX_PLATFORMS, platforms, &count) != CL_SUCCESS) return 1;
    for (cl_uint i = 0; i < count && i < MAX_PLATFORMS; i++) {
        cl_device_id device;
        if (clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_CPU, 1, &device, NULL) == CL_SUCCESS) return 0;
    }
    return 1;
}
