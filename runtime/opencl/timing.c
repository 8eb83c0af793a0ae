/* Times kernels for whoever has asked. */
#include <time.h>

#include "opencl/opencl.h"

spar_kernel_observer *opencl_observer;

const char *opencl_observe(spar_kernel_observer *observer) {
    static char name[256];
    opencl_observer = observer;
    bool is_named = clGetDeviceInfo(opencl_device.id, CL_DEVICE_NAME, sizeof name, name, NULL) == CL_SUCCESS;
    return is_named ? name : "an OpenCL device";
}

void opencl_start_timing(struct spar_queue *queue, const struct spar_built_kernel *kernel) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    queue->timings[queue->pending_count] =
        (struct timing){.kernel = kernel->name, .queued = now.tv_sec * INT64_C(1000000000) + now.tv_nsec};
}

static bool read_time(cl_event event, cl_profiling_info moment, cl_ulong *time) {
    return clGetEventProfilingInfo(event, moment, sizeof *time, time, NULL) == CL_SUCCESS;
}

/* The device's clock is tied to the host's at the moment of queuing. */
void opencl_end_timing(struct spar_queue *queue, unsigned index) {
    struct timing timing = queue->timings[index];
    cl_event event = queue->pending[index];
    cl_ulong queued, start, end;
    if (!timing.kernel || !read_time(event, CL_PROFILING_COMMAND_QUEUED, &queued) ||
        !read_time(event, CL_PROFILING_COMMAND_START, &start) || !read_time(event, CL_PROFILING_COMMAND_END, &end))
        return;
    int64_t began = timing.queued + (int64_t)(start - queued);
    if (began < queue->last_kernel_end)
        began = queue->last_kernel_end;
    queue->last_kernel_end = began + (int64_t)(end - start);
    opencl_observer(timing.kernel, began, queue->last_kernel_end);
}
