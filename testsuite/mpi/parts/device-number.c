/* Preloaded, this prints the rank, and the number of the device that it makes an OpenCL context for. */
#define CL_TARGET_OPENCL_VERSION 120
#define _GNU_SOURCE
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_DEVICES = 8 };

cl_context clCreateContext(const cl_context_properties *properties, cl_uint count, const cl_device_id *devices,
                           void (*notify)(const char *, const void *, size_t, void *), void *data, cl_int *status) {
    cl_platform_id platform;
    cl_device_id all[MOST_DEVICES] = {0};
    clGetDeviceInfo(devices[0], CL_DEVICE_PLATFORM, sizeof platform, &platform, NULL);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MOST_DEVICES, all, NULL);
    for (int number = 0; number < MOST_DEVICES; number++)
        if (all[number] == devices[0]) fprintf(stderr, "rank %s device %d\n", getenv("OMPI_COMM_WORLD_RANK"), number);
    __typeof__(clCreateContext) *create = dlsym(RTLD_NEXT, "clCreateContext");
    return create(properties, count, devices, notify, data, status);
}
