/* Preloaded, this makes an OpenCL CPU device pass for a GPU of one unit, and fails each call of the function that FAIL
   names from the FAIL_FROM'th on.  Like NVIDIA's driver, it disturbs rand.
   FAIL=limit, memory or doubles takes away large buffers, all but 64 KiB, or double precision.  SLOW_LAUNCHES makes each take 20 ms.  */
#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define REAL(function) ((__typeof__(&function))dlsym(RTLD_NEXT, #function))

static int fails(const char *function) {
    static int calls;
    const char *chosen = getenv("FAIL"), *from = getenv("FAIL_FROM");
    return chosen && strcmp(chosen, function) == 0 && ++calls >= (from ? atoi(from) : 1);
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info what, size_t size, void *value, size_t *size_out) {
    cl_int status = REAL(clGetDeviceInfo)(device, what, size, value, size_out);
    if (value && what == CL_DEVICE_TYPE) *(cl_device_type *)value = CL_DEVICE_TYPE_GPU;
    if (value && what == CL_DEVICE_HOST_UNIFIED_MEMORY) *(cl_bool *)value = CL_FALSE;
    if (value && what == CL_DEVICE_MAX_COMPUTE_UNITS) *(cl_uint *)value = 1;
    if (value && what == CL_DEVICE_MAX_MEM_ALLOC_SIZE && fails("limit")) *(cl_ulong *)value = 5000;
    return status;
}

int access(const char *path, int mode) { return strcmp(path, "/dev/nvidiactl") == 0 ? 0 : REAL(access)(path, mode); }

cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id *devices, const char *options,
                      void(CL_CALLBACK *notify)(cl_program, void *), void *data) {
    srand(rand() + 1);
    if (getenv("SHOW_OPTIONS")) fprintf(stderr, "%s\n", options);
    return REAL(clBuildProgram)(program, count, devices, fails(__func__) ? "-Dreturn=+" : options, notify, data);
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **texts, const size_t *lengths,
                                     cl_int *status) {
    if (getenv("SHOW_BUILDS")) fprintf(stderr, "from source\n");
    if (!fails("doubles")) return REAL(clCreateProgramWithSource)(context, count, texts, lengths, status);
    return REAL(clCreateProgramWithSource)(context, 2, (const char *[]){"#undef cl_khr_fp64\n", texts[0]}, NULL,
                                           status);
}

static size_t bytes_in_use;

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *host, cl_int *status) {
    *status = CL_MEM_OBJECT_ALLOCATION_FAILURE;
    if (flags & CL_MEM_ALLOC_HOST_PTR)
        return fails("pinning") ? NULL : REAL(clCreateBuffer)(context, flags, size, host, status);
    if (fails(__func__) || (fails("memory") && bytes_in_use + size > 64 << 10)) return NULL;
    bytes_in_use += size;
    return REAL(clCreateBuffer)(context, flags, size, host, status);
}

cl_int clReleaseMemObject(cl_mem buffer) {
    size_t size;
    clGetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof size, &size, NULL);
    bytes_in_use -= size;
    return REAL(clReleaseMemObject)(buffer);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint rank, const size_t *offset,
                              const size_t *items, const size_t *group, cl_uint count, const cl_event *after,
                              cl_event *event) {
    if (fails(__func__)) return CL_OUT_OF_RESOURCES;
    if (getenv("SLOW_LAUNCHES")) usleep(20000);
    return REAL(clEnqueueNDRangeKernel)(queue, kernel, rank, offset, items, group, count, after, event);
}

cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset, size_t size,
                            const void *from, cl_uint count, const cl_event *after, cl_event *event) {
    if (fails(__func__)) return CL_MEM_OBJECT_ALLOCATION_FAILURE;
    return REAL(clEnqueueWriteBuffer)(queue, buffer, blocking, offset, size, from, count, after, event);
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t size, const void *value) {
    return fails(__func__) ? CL_OUT_OF_RESOURCES : REAL(clSetKernelArg)(kernel, index, size, value);
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset, size_t size,
                           void *to, cl_uint count, const cl_event *after, cl_event *event) {
    if (fails(__func__)) return CL_OUT_OF_RESOURCES;
    return REAL(clEnqueueReadBuffer)(queue, buffer, blocking, offset, size, to, count, after, event);
}

cl_int clGetEventInfo(cl_event event, cl_event_info what, size_t size, void *value, size_t *size_out) {
    cl_int status = REAL(clGetEventInfo)(event, what, size, value, size_out);
    if (fails(__func__)) *(cl_int *)value = CL_OUT_OF_RESOURCES;
    return status;
}
