/* Opens the process's one device.  */
#include <string.h>

#include "opencl/opencl.h"

enum { NVIDIA_VENDOR_ID = 0x10de };

struct opencl_device opencl_device;

static bool query(cl_device_info what, size_t size, void *value, struct spar_fault *fault) {
    return OPENCL_CALL(fault, clGetDeviceInfo, opencl_device.id, what, size, value, NULL);
}

static bool read_limits(struct spar_fault *fault) {
    cl_device_fp_config floats;
    cl_uint vendor;
    size_t sizes[16]; /* one for each of the device's dimensions: at least 3 */
    if (!query(CL_DEVICE_MAX_MEM_ALLOC_SIZE, sizeof(cl_ulong), &opencl_device.largest_buffer, fault) ||
        !query(CL_DEVICE_GLOBAL_MEM_SIZE, sizeof(cl_ulong), &opencl_device.memory, fault) ||
        !query(CL_DEVICE_LOCAL_MEM_SIZE, sizeof(cl_ulong), &opencl_device.local_memory, fault) ||
        !query(CL_DEVICE_HOST_UNIFIED_MEMORY, sizeof(cl_bool), &opencl_device.shares_host_memory, fault) ||
        !query(CL_DEVICE_TYPE, sizeof(cl_device_type), &opencl_device.type, fault) ||
        !query(CL_DEVICE_VENDOR_ID, sizeof vendor, &vendor, fault) ||
        !query(CL_DEVICE_MAX_COMPUTE_UNITS, sizeof(cl_uint), &opencl_device.units, fault) ||
        !query(CL_DEVICE_SINGLE_FP_CONFIG, sizeof floats, &floats, fault) ||
        !query(CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof sizes, sizes, fault))
        return false;
    memcpy(opencl_device.largest_group, sizes, sizeof opencl_device.largest_group);
    opencl_device.is_nvidia = vendor == NVIDIA_VENDOR_ID;
    opencl_device.has_subnormals = floats & CL_FP_DENORM;
    opencl_device.rounds_correctly = floats & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
    return true;
}

static bool create_context(struct spar_fault *fault) {
    cl_platform_id platform;
    if (!query(CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, fault))
        return false;
    cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)platform, 0};
    cl_int status;
    opencl_device.context = clCreateContext(properties, 1, &opencl_device.id, NULL, NULL, &status);
    if (!opencl_check(status, "clCreateContext", fault))
        return false;
    opencl_device.service_queue = clCreateCommandQueue(opencl_device.context, opencl_device.id, 0, &status);
    return opencl_check(status, "clCreateCommandQueue", fault);
}

bool opencl_open(const char *choice, struct spar_fault *fault) {
    struct opencl_signals signals;
    opencl_save_signals(&signals);
    opencl_hide_generator();
    bool opened = opencl_choose(choice, &opencl_device.id, fault) && read_limits(fault) && create_context(fault);
    opencl_restore_generator();
    opencl_restore_signals(&signals);
    return opened;
}
