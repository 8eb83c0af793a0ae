/* Device memory.  A struct spar_buffer pointer is a cl_mem.  */
#include "opencl/opencl.h"

struct spar_buffer *opencl_allocate(size_t size, struct spar_fault *fault) {
    if (size > opencl_device.largest_buffer) {
        opencl_fail(fault, "an array of %zu bytes is past the device's limit of %llu", size,
                    (unsigned long long)opencl_device.largest_buffer);
        return NULL;
    }
    cl_int status;
    cl_mem buffer = clCreateBuffer(opencl_device.context, CL_MEM_READ_WRITE, size, NULL, &status);
    return opencl_check(status, "clCreateBuffer", fault) ? (struct spar_buffer *)buffer : NULL;
}

bool opencl_release(struct spar_buffer *buffer, struct spar_fault *fault) {
    return OPENCL_CALL(fault, clReleaseMemObject, (cl_mem)buffer);
}

bool opencl_upload(struct spar_buffer *to, size_t offset, const void *from, size_t size, struct spar_fault *fault) {
    struct opencl_command command;
    if (!opencl_next_command(&command, fault)) return false;
    cl_int status =
        clEnqueueWriteBuffer(command.queue, (cl_mem)to, CL_FALSE, offset, size, from, 0, NULL, command.event);
    return opencl_submitted(status, "clEnqueueWriteBuffer", fault);
}

bool opencl_download(void *to, struct spar_buffer *from, size_t offset, size_t size, struct spar_fault *fault) {
    struct opencl_command command;
    if (!opencl_next_command(&command, fault)) return false;
    cl_int status =
        clEnqueueReadBuffer(command.queue, (cl_mem)from, CL_FALSE, offset, size, to, 0, NULL, command.event);
    return opencl_submitted(status, "clEnqueueReadBuffer", fault);
}
