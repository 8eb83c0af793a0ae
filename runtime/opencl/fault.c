/* OpenCL's results, as messages.  */
#include <stdarg.h>
#include <stdio.h>

#include "opencl/opencl.h"

static const char *meaning(cl_int status) {
    switch (status) {
    case CL_DEVICE_NOT_AVAILABLE:
        return "the device is not available";
    case CL_COMPILER_NOT_AVAILABLE:
        return "the driver has no compiler";
    case CL_MEM_OBJECT_ALLOCATION_FAILURE:
        return "the device is out of memory";
    case CL_OUT_OF_RESOURCES:
        return "the device is out of resources";
    case CL_OUT_OF_HOST_MEMORY:
        return "the host is out of memory";
    default:
        return "the driver refused";
    }
}

bool opencl_fail(struct spar_fault *fault, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fault->text, sizeof fault->text, format, arguments);
    va_end(arguments);
    return false;
}

bool opencl_check(cl_int status, const char *call, struct spar_fault *fault) {
    return status == CL_SUCCESS || opencl_fail(fault, "%s: %s (OpenCL error %d)", call, meaning(status), status);
}
