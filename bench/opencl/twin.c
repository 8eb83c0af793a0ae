#include "twin.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_PLATFORMS = 16 };

void twin_check(cl_int status, const char *what) {
    if (status != CL_SUCCESS) errx(EXIT_FAILURE, "OpenCL error %d from %s", status, what);
}

cl_device_id twin_device(void) {
    const char *kind = getenv("SPAR_DEVICE");
    if (!kind || (strcmp(kind, "gpu") != 0 && strcmp(kind, "cpu") != 0))
        errx(EXIT_FAILURE, "set SPAR_DEVICE to gpu or cpu");
    cl_device_type type = strcmp(kind, "gpu") == 0 ? CL_DEVICE_TYPE_GPU : CL_DEVICE_TYPE_CPU;
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint count;
    if (clGetPlatformIDs(MAX_PLATFORMS, platforms, &count) != CL_SUCCESS) count = 0;
    for (cl_uint i = 0; i < count && i < MAX_PLATFORMS; i++) {
        cl_device_id device;
        if (clGetDeviceIDs(platforms[i], type, 1, &device, NULL) == CL_SUCCESS) return device;
    }
    errx(EXIT_FAILURE, "no OpenCL platform has a %s device; install its driver, or change SPAR_DEVICE", kind);
}

static cl_program build(cl_context context, cl_device_id device, const char *source) {
    cl_int status;
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &status);
    twin_check(status, "clCreateProgramWithSource");
    status = clBuildProgram(program, 1, &device, "-cl-std=CL1.2 -cl-fp32-correctly-rounded-divide-sqrt", NULL, NULL);
    if (status != CL_SUCCESS) {
        static char log[1 << 16];
        clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
        errx(EXIT_FAILURE, "OpenCL error %d from clBuildProgram\n%s", status, log);
    }
    return program;
}

struct twin twin_open(const char *source) {
    struct twin twin = {0};
    const char *group = getenv("TWIN_GROUP");
    if (group && (sscanf(group, "%4zux%4zu", &twin.group[0], &twin.group[1]) != 2 || !twin.group[0] || !twin.group[1]))
        errx(EXIT_FAILURE, "TWIN_GROUP is '%s'; give a size such as 32x8", group);
    cl_device_id device = twin_device();
    cl_int status;
    twin.context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    twin_check(status, "clCreateContext");
    twin.queue = clCreateCommandQueue(twin.context, device, 0, &status);
    twin_check(status, "clCreateCommandQueue");
    twin.program = build(twin.context, device, source);
    return twin;
}

cl_kernel twin_kernel(const struct twin *twin, const char *name) {
    cl_int status;
    cl_kernel kernel = clCreateKernel(twin->program, name, &status);
    twin_check(status, "clCreateKernel");
    return kernel;
}

void twin_reserve(const struct twin *twin, struct twin_buffer *buffer, size_t size, cl_mem_flags flags) {
    if (size <= buffer->size) return;
    if (buffer->memory) CHECK(clReleaseMemObject(buffer->memory));
    cl_int status;
    *buffer = (struct twin_buffer){clCreateBuffer(twin->context, flags, size, NULL, &status), size};
    twin_check(status, "clCreateBuffer");
}

cl_mem twin_array(const struct twin *twin, size_t size, const void *contents) {
    struct twin_buffer buffer = {0};
    twin_reserve(twin, &buffer, size, CL_MEM_READ_WRITE);
    if (contents) twin_write(twin, buffer.memory, size, contents);
    return buffer.memory;
}

void twin_write(const struct twin *twin, cl_mem to, size_t size, const void *from) {
    CHECK(clEnqueueWriteBuffer(twin->queue, to, CL_FALSE, 0, size, from, 0, NULL, NULL));
}

void twin_read(const struct twin *twin, cl_mem from, size_t size, void *to) {
    CHECK(clEnqueueReadBuffer(twin->queue, from, CL_TRUE, 0, size, to, 0, NULL, NULL));
}

static size_t round_up(size_t size, size_t step) { return step ? (size + step - 1) / step * step : size; }

void twin_launch(const struct twin *twin, cl_kernel kernel, size_t width, size_t height) {
    const size_t range[2] = {round_up(width, twin->group[0]), round_up(height, twin->group[1])};
    const size_t *group = twin->group[0] ? twin->group : NULL;
    CHECK(clEnqueueNDRangeKernel(twin->queue, kernel, 2, NULL, range, group, 0, NULL, NULL));
}
