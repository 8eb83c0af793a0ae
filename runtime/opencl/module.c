/* The module's table of functions for memory and queues.  */
#include "opencl/opencl.h"

static size_t memory_size(void) {
    return opencl_device.memory;
}

__attribute__((visibility("default"))) const struct spar_device_ops spar_device_ops = {
    .version = SPAR_ABI_VERSION,
    .open = opencl_open,
    .memory_size = memory_size,
    .create_queue = opencl_create_queue,
    .destroy_queue = opencl_destroy_queue,
    .allocate = opencl_allocate,
    .release = opencl_release,
    .pin = opencl_pin,
    .upload = opencl_upload,
    .download = opencl_download,
    .queue_upload = opencl_queue_upload,
    .queue_copy = opencl_queue_copy,
    .queue_fill = opencl_queue_fill,
    .finish = opencl_finish,
};
