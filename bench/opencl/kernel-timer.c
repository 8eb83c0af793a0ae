/* An LD_PRELOAD library that times any program's OpenCL kernels by the device's own clock.  At exit it prints
   "kernel-timer: NANOSECONDS DEVICE" on stderr, if a kernel ran.  Kernels run one at a time, so that none is charged
   for sharing the device with another; the program's wall time is therefore not its usual one.  Each is queued behind a
   short wait that touches no memory, since on an idle queue its time would include the driver's work on the host. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <dlfcn.h>
#include <err.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

/* RTLD_NEXT would miss a loader that the program opened with dlopen. */
#define REAL(function) ((__typeof__(&function))find_in_loader(#function))

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static unsigned long long total_nanoseconds;
static char device_name[1024];

static void *find_in_loader(const char *name) {
    void *loader = dlopen("libOpenCL.so.1", RTLD_LAZY);
    void *function = loader ? dlsym(loader, name) : NULL;
    if (!function) errx(EXIT_FAILURE, "cannot time kernels: %s", dlerror());
    return function;
}

static void check(cl_int status) {
    if (status != CL_SUCCESS) errx(EXIT_FAILURE, "cannot time kernels: OpenCL error %d", status);
}

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device, cl_command_queue_properties properties,
                                      cl_int *status) {
    return REAL(clCreateCommandQueue)(context, device, properties | CL_QUEUE_PROFILING_ENABLE, status);
}

static void record(cl_command_queue queue, cl_event event) {
    cl_ulong start, end;
    cl_device_id device;
    check(REAL(clWaitForEvents)(1, &event));
    check(REAL(clGetEventProfilingInfo)(event, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL));
    check(REAL(clGetEventProfilingInfo)(event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL));
    total_nanoseconds += end - start;
    check(REAL(clGetCommandQueueInfo)(queue, CL_QUEUE_DEVICE, sizeof device, &device, NULL));
    check(REAL(clGetDeviceInfo)(device, CL_DEVICE_NAME, sizeof device_name, device_name, NULL));
}

static void keep_busy(cl_command_queue queue) {
    static cl_kernel idle;
    if (!idle) {
        const char *source = "kernel void idle(global uint *never, uint x) {"
                             "    for (int i = 0; i < 2000; i++) x = (x ^ x >> 7) * 12345 + 1;"
                             "    if (never) *never = x;"
                             "}";
        cl_context context;
        cl_int status;
        check(REAL(clGetCommandQueueInfo)(queue, CL_QUEUE_CONTEXT, sizeof context, &context, NULL));
        cl_program program = REAL(clCreateProgramWithSource)(context, 1, &source, NULL, &status);
        check(status);
        check(REAL(clBuildProgram)(program, 0, NULL, "-cl-opt-disable", NULL, NULL));
        idle = REAL(clCreateKernel)(program, "idle", &status);
        check(status);
        check(REAL(clSetKernelArg)(idle, 0, sizeof(cl_mem), NULL));
        check(REAL(clSetKernelArg)(idle, 1, sizeof(cl_uint), &(cl_uint){1}));
    }
    check(REAL(clEnqueueNDRangeKernel)(queue, idle, 1, NULL, &(size_t){1}, NULL, 0, NULL, NULL));
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t *offset,
                              const size_t *range, const size_t *group, cl_uint wait_count, const cl_event *wait_list,
                              cl_event *callers_event) {
    __auto_type enqueue = REAL(clEnqueueNDRangeKernel);
    cl_event event = NULL;
    pthread_mutex_lock(&lock);
    keep_busy(queue);
    cl_int status = enqueue(queue, kernel, dimensions, offset, range, group, wait_count, wait_list, &event);
    if (status == CL_SUCCESS) {
        record(queue, event);
        if (callers_event)
            *callers_event = event;
        else
            check(REAL(clReleaseEvent)(event));
    }
    pthread_mutex_unlock(&lock);
    return status;
}

__attribute__((destructor)) static void report(void) {
    if (device_name[0]) fprintf(stderr, "kernel-timer: %llu %s\n", total_nanoseconds, device_name);
}
