/* Builds programs from source.  */
#include <stdlib.h>
#include <string.h>

#include "opencl/opencl.h"

/* Quotes the build log's first error.  */
static void explain_build(cl_program program, struct spar_fault *fault) {
    size_t size = 0;
    char *log = NULL;
    if (clGetProgramBuildInfo(program, opencl_device.id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size) == CL_SUCCESS)
        log = calloc(size + 1, 1);
    if (log && clGetProgramBuildInfo(program, opencl_device.id, CL_PROGRAM_BUILD_LOG, size, log, NULL) == CL_SUCCESS) {
        const char *line = strstr(log, "error");
        if (!line) line = log;
        while (line > log && line[-1] != '\n') line--;
        opencl_fail(fault, "the kernel did not build: %.*s", (int)strcspn(line, "\n"), line);
    }
    free(log);
}

static bool compile(cl_program program, const char *options, struct spar_fault *fault) {
    cl_int status = clBuildProgram(program, 1, &opencl_device.id, options, NULL, NULL);
    if (opencl_check(status, "clBuildProgram", fault)) return true;
    if (status == CL_BUILD_PROGRAM_FAILURE) explain_build(program, fault);
    return false;
}

cl_program opencl_build_program(const char *source, const char *options, struct spar_fault *fault) {
    cl_int status;
    cl_program program = clCreateProgramWithSource(opencl_device.context, 1, &source, NULL, &status);
    if (!opencl_check(status, "clCreateProgramWithSource", fault)) return NULL;
    if (compile(program, options, fault)) return program;
    clReleaseProgram(program); /* the first failure is the one to report */
    return NULL;
}
