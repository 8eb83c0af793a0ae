/* Device memory.  A struct spar_buffer pointer is a cl_mem.  */
#include "opencl/opencl.h"

atomic_uint opencl_buffers_released;

/* Drivers find the memory only at a buffer's first use.  By then a shortage could no longer be made good.  */
static bool commit(cl_mem buffer, struct spar_fault *fault) {
    static const char byte = 0;
    cl_event event;
    return OPENCL_CALL(fault, clEnqueueWriteBuffer, opencl_device.service_queue, buffer, CL_FALSE, 0, 1, &byte, 0, NULL,
                       &event) &&
           opencl_await(event, fault);
}

struct spar_buffer *opencl_allocate(size_t size, struct spar_fault *fault) {
    if (size > opencl_device.largest_buffer) {
        opencl_fail(fault, "an array of %zu bytes is past the device's limit of %llu", size,
                    (unsigned long long)opencl_device.largest_buffer);
        return NULL;
    }
    cl_int status;
    cl_mem buffer = clCreateBuffer(opencl_device.context, CL_MEM_READ_WRITE, size, NULL, &status);
    if (!opencl_check(status, "clCreateBuffer", fault))
        return NULL;
    if (commit(buffer, fault))
        return (struct spar_buffer *)buffer;
    clReleaseMemObject(buffer); /* the first failure is the one to report */
    return NULL;
}

bool opencl_release(struct spar_buffer *buffer, struct spar_fault *fault) {
    opencl_buffers_released++;
    return OPENCL_CALL(fault, clReleaseMemObject, (cl_mem)buffer);
}

void *opencl_pin(size_t size) {
    if (opencl_device.shares_host_memory)
        return NULL;
    cl_int status;
    cl_mem buffer =
        clCreateBuffer(opencl_device.context, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, size, NULL, &status);
    if (status != CL_SUCCESS)
        return NULL;
    void *memory = clEnqueueMapBuffer(opencl_device.service_queue, buffer, CL_TRUE, CL_MAP_WRITE_INVALIDATE_REGION, 0,
                                      size, 0, NULL, NULL, &status);
    if (status == CL_SUCCESS)
        return memory;
    clReleaseMemObject(buffer); /* ordinary memory serves instead */
    return NULL;
}

bool opencl_upload(struct spar_queue *queue, struct spar_buffer *to, size_t offset, const void *from, size_t size,
                   struct spar_fault *fault) {
    cl_event event;
    return OPENCL_CALL(fault, clEnqueueWriteBuffer, queue->handle, (cl_mem)to, CL_FALSE, offset, size, from, 0, NULL,
                       &event) &&
           opencl_await(event, fault);
}

bool opencl_download(struct spar_queue *queue, void *to, struct spar_buffer *from, size_t offset, size_t size,
                     struct spar_fault *fault) {
    cl_event event;
    return OPENCL_CALL(fault, clEnqueueReadBuffer, queue->handle, (cl_mem)from, CL_FALSE, offset, size, to, 0, NULL,
                       &event) &&
           opencl_await(event, fault);
}

bool opencl_queue_upload(struct spar_queue *queue, struct spar_buffer *to, size_t offset, const void *from, size_t size,
                         struct spar_fault *fault) {
    cl_event *event = opencl_next_event(queue, fault);
    if (!event)
        return false;
    cl_int status = clEnqueueWriteBuffer(queue->handle, (cl_mem)to, CL_FALSE, offset, size, from, 0, NULL, event);
    return opencl_submitted(queue, status, "clEnqueueWriteBuffer", fault);
}

bool opencl_queue_copy(struct spar_queue *queue, struct spar_buffer *to, size_t to_offset, struct spar_buffer *from,
                       size_t from_offset, size_t size, struct spar_fault *fault) {
    cl_event *event = opencl_next_event(queue, fault);
    if (!event)
        return false;
    cl_int status =
        clEnqueueCopyBuffer(queue->handle, (cl_mem)from, (cl_mem)to, from_offset, to_offset, size, 0, NULL, event);
    return opencl_submitted(queue, status, "clEnqueueCopyBuffer", fault);
}

/* Drivers are faster with a longer pattern.  */
bool opencl_queue_fill(struct spar_queue *queue, struct spar_buffer *to, size_t offset, int byte, size_t size,
                       struct spar_fault *fault) {
    cl_event *event = opencl_next_event(queue, fault);
    if (!event)
        return false;
    cl_uint pattern = (cl_uchar)byte * 0x01010101u;
    size_t length = (offset | size) % sizeof pattern ? 1 : sizeof pattern;
    cl_int status = clEnqueueFillBuffer(queue->handle, (cl_mem)to, &pattern, length, offset, size, 0, NULL, event);
    return opencl_submitted(queue, status, "clEnqueueFillBuffer", fault);
}
