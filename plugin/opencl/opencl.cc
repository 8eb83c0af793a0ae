#include "gcc-compat.h"

#include "loop/plan/backends.h"
#include "opencl/mapped/mapped.h"
#include "opencl/opencl.h"
#include "opencl/writer.h"

void register_opencl() {
    static const kernel_writer table = {.check = check_kernel,
                                        .write_step = write_step,
                                        .write_kernel = write_kernel,
                                        .write_fold = write_fold,
                                        .add_mapping = add_mapping,
                                        .finish_file = finish_kernel_file};
    kernels = &table;
}
