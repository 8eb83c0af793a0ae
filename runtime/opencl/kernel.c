/* Builds kernels.  */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "opencl/opencl.h"

static const char *float_options(void) {
    if (!opencl_device.has_subnormals)
        return "-DSPAR_INEXACT_FLOAT";
    return opencl_device.rounds_correctly ? "-cl-fp32-correctly-rounded-divide-sqrt"
                                          : "-DSPAR_INEXACT_FLOAT -DSPAR_SUBNORMALS";
}

static cl_program compile(const char *source, unsigned form, struct spar_fault *fault) {
    char options[192];
    snprintf(options, sizeof options, "-cl-std=CL1.2 -w -DSPAR_ROWS=%u -DSPAR_SIZE=%u %s%s%s%s", rows_per_item(form, 1),
             1u << (form >> SIZE_SHIFT), float_options(), form & MAY_OVERLAP ? " -DSPAR_MAY_OVERLAP" : "",
             form & TILED ? " -DSPAR_TILED" : "", form & NO_OFFSETS ? " -DSPAR_NO_OFFSETS" : "");
    return opencl_build_program(source, options, fault);
}

static bool create_kernel(struct spar_built_kernel *kernel, cl_program program, const char *name,
                          struct spar_fault *fault) {
    cl_int status;
    cl_kernel handle = clCreateKernel(program, name, &status);
    if (!opencl_check(status, "clCreateKernel", fault))
        return false;
    kernel->handle = handle;
    cl_ulong local_memory;
    cl_uint parameters;
    if (!OPENCL_CALL(fault, clGetKernelWorkGroupInfo, handle, opencl_device.id, CL_KERNEL_WORK_GROUP_SIZE,
                     sizeof kernel->most_items, &kernel->most_items, NULL) ||
        !OPENCL_CALL(fault, clGetKernelWorkGroupInfo, handle, opencl_device.id, CL_KERNEL_LOCAL_MEM_SIZE,
                     sizeof local_memory, &local_memory, NULL) ||
        !OPENCL_CALL(fault, clGetKernelInfo, handle, CL_KERNEL_NUM_ARGS, sizeof parameters, &parameters, NULL))
        return false;
    if (local_memory > opencl_device.local_memory)
        return opencl_fail(fault, "a work-group's arrays take %llu bytes, and the device has %llu; use smaller tiles",
                           (unsigned long long)local_memory, (unsigned long long)opencl_device.local_memory);
    kernel->parameter_count = parameters;
    kernel->buffers_released = opencl_buffers_released - 1; /* so that the first launch sets every argument */
    kernel->as_set = calloc(parameters, sizeof *kernel->as_set);
    kernel->name = strdup(name);
    return (kernel->as_set && kernel->name) || fault_out_of_memory(fault);
}

static bool build_into(struct spar_built_kernel *kernel, const char *source, const char *name, unsigned form,
                       struct spar_fault *fault) {
    cl_program program = compile(source, form, fault);
    if (!program)
        return false;
    bool built = create_kernel(kernel, program, name, fault);
    cl_int status = clReleaseProgram(program); /* the kernel holds a reference of its own */
    return built && opencl_check(status, "clReleaseProgram", fault);
}

static struct spar_built_kernel *build(const char *source, const char *name, unsigned form, struct spar_fault *fault) {
    struct spar_built_kernel *kernel = malloc(sizeof *kernel);
    if (!kernel) {
        fault_out_of_memory(fault);
        return NULL;
    }
    *kernel = (struct spar_built_kernel){.form = form, .lock = PTHREAD_MUTEX_INITIALIZER};
    struct opencl_signals signals;
    opencl_save_signals(&signals);
    opencl_hide_generator();
    bool built = build_into(kernel, source, name, form, fault);
    opencl_restore_generator();
    opencl_restore_signals(&signals);
    if (built)
        return kernel;
    if (kernel->handle)
        clReleaseKernel(kernel->handle); /* the first failure is the one to report */
    free(kernel->as_set);
    free(kernel->name);
    free(kernel);
    return NULL;
}

static unsigned count_units(void) {
    return opencl_device.units;
}

static bool is_gpu(void) {
    return opencl_device.type & CL_DEVICE_TYPE_GPU;
}

__attribute__((visibility("default"))) const struct spar_kernel_ops spar_kernel_ops = {
    .list = opencl_list,
    .observe = opencl_observe,
    .count_units = count_units,
    .is_gpu = is_gpu,
    .recall = opencl_recall,
    .remember = opencl_remember,
    .choose_form = opencl_choose_form,
    .build = build,
    .lay_out = opencl_lay_out,
    .launch = opencl_launch,
};
