/* Describes every usable device, without opening any.  */
#include "opencl/opencl.h"

#include <CL/cl_ext.h>

enum { MOST_PLATFORMS = 32, AMD_BOARD_NAME = 0x4038 };

/* A query that fails leaves zeros, and drivers' texts go into comments.  */
static void clean(char *text) {
    text[DEVICE_TEXT_BYTES - 1] = '\0';
    for (; *text; text++)
        if ((unsigned char)*text < ' ')
            *text = ' ';
}

static bool describe(cl_platform_id platform, cl_device_id id, struct spar_listed_device *device) {
    cl_device_type type = 0;
    cl_bool is_available = false, shares_host_memory = false;
    cl_uint units = 0, megahertz = 0, major = 0, minor = 0;
    *device = (struct spar_listed_device){0};
#define QUERY(what, target) clGetDeviceInfo(id, what, sizeof(target), &(target), NULL)
    QUERY(CL_DEVICE_TYPE, type);
    QUERY(CL_DEVICE_AVAILABLE, is_available);
    QUERY(CL_DEVICE_VENDOR_ID, device->vendor);
    QUERY(CL_DEVICE_HOST_UNIFIED_MEMORY, shares_host_memory);
    QUERY(CL_DEVICE_GLOBAL_MEM_SIZE, device->memory);
    QUERY(CL_DEVICE_MAX_COMPUTE_UNITS, units);
    QUERY(CL_DEVICE_MAX_CLOCK_FREQUENCY, megahertz);
    QUERY(CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, major);
    QUERY(CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV, minor);
    QUERY(CL_DEVICE_NAME, device->name);
    QUERY(AMD_BOARD_NAME, device->board);
    QUERY(CL_DRIVER_VERSION, device->driver);
#undef QUERY
    clGetPlatformInfo(platform, CL_PLATFORM_VERSION, sizeof device->platform, device->platform, NULL);
    clean(device->name);
    clean(device->board);
    clean(device->driver);
    clean(device->platform);
    device->type = type & CL_DEVICE_TYPE_CPU   ? DEVICE_IS_CPU
                   : type & CL_DEVICE_TYPE_GPU ? DEVICE_IS_GPU
                                               : DEVICE_IS_OTHER;
    device->capability = 10 * major + minor;
    device->rating = rating_of(shares_host_memory, units, megahertz);
    return is_available;
}

void opencl_list(struct spar_device_list *list) {
    struct opencl_signals signals;
    cl_platform_id platforms[MOST_PLATFORMS];
    cl_uint platform_count = 0;
    opencl_save_signals(&signals);
    opencl_hide_generator();
    if (clGetPlatformIDs(MOST_PLATFORMS, platforms, &platform_count) != CL_SUCCESS)
        platform_count = 0;
    for (cl_uint p = 0; p < smaller(platform_count, MOST_PLATFORMS); p++) {
        cl_device_id ids[MOST_LISTED_DEVICES];
        cl_uint count = 0;
        if (clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, MOST_LISTED_DEVICES, ids, &count) != CL_SUCCESS)
            continue;
        for (cl_uint i = 0; i < smaller(count, MOST_LISTED_DEVICES) && list->count < MOST_LISTED_DEVICES; i++)
            list->count += describe(platforms[p], ids[i], &list->devices[list->count]);
    }
    opencl_restore_generator();
    opencl_restore_signals(&signals);
}
