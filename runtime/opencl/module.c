/* The one symbol that libspar-opencl.so exports.  */
#include "opencl/opencl.h"

__attribute__((visibility("default"))) const struct spar_device_ops spar_device_ops = {
    .version = SPAR_DEVICE_OPS_VERSION,
    .open = opencl_open,
    .choose_form = opencl_choose_form,
    .build = opencl_build,
    .allocate = opencl_allocate,
    .release = opencl_release,
    .upload = opencl_upload,
    .download = opencl_download,
    .launch = opencl_launch,
    .finish = opencl_finish,
};
