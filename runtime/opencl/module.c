/* The module's table of functions for memory and queues.  */
#include "opencl/opencl.h"

__attribute__((visibility("default"))) const struct spar_device_ops spar_device_ops = {
    .version = SPAR_DEVICE_OPS_VERSION,
    .open = opencl_open,
    .allocate = opencl_allocate,
    .release = opencl_release,
    .upload = opencl_upload,
    .download = opencl_download,
    .finish = opencl_finish,
};
