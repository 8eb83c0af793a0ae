/* Builds programs from source, or from the binaries of earlier runs.  */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "opencl/opencl.h"
#include "opencl/ptx.h"

/* Quotes the build log's first error.  */
static void explain_build(cl_program program, struct spar_fault *fault) {
    size_t size = 0;
    char *log = NULL;
    if (clGetProgramBuildInfo(program, opencl_device.id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size) == CL_SUCCESS)
        log = calloc(size + 1, 1);
    if (log && clGetProgramBuildInfo(program, opencl_device.id, CL_PROGRAM_BUILD_LOG, size, log, NULL) == CL_SUCCESS) {
        const char *line = strstr(log, "error");
        if (!line)
            line = log;
        while (line > log && line[-1] != '\n')
            line--;
        opencl_fail(fault, "the kernel did not build: %.*s", (int)strcspn(line, "\n"), line);
    }
    free(log);
}

static bool compile(cl_program program, const char *options, struct spar_fault *fault) {
    cl_int status = clBuildProgram(program, 1, &opencl_device.id, options, NULL, NULL);
    if (opencl_check(status, "clBuildProgram", fault))
        return true;
    if (status == CL_BUILD_PROGRAM_FAILURE)
        explain_build(program, fault);
    return false;
}

static cl_program from_source(const char *source, const char *options, struct spar_fault *fault) {
    cl_int status;
    cl_program program = clCreateProgramWithSource(opencl_device.context, 1, &source, NULL, &status);
    if (!opencl_check(status, "clCreateProgramWithSource", fault))
        return NULL;
    if (compile(program, options, fault))
        return program;
    clReleaseProgram(program); /* the first failure is the one to report */
    return NULL;
}

/* Null if the driver does not name itself, or memory is short.  */
static char *cache_key(const char *source, const char *options) {
    static const cl_device_info facts[] = {CL_DEVICE_NAME, CL_DEVICE_VERSION, CL_DRIVER_VERSION};
    if (!source)
        return strdup(options);
    char texts[sizeof facts / sizeof *facts][1024], *key;
    for (size_t i = 0; i < sizeof facts / sizeof *facts; i++)
        if (clGetDeviceInfo(opencl_device.id, facts[i], sizeof texts[i], texts[i], NULL) != CL_SUCCESS)
            return NULL;
    return asprintf(&key, "%s\n%s\n%s\n%s\n%s", texts[0], texts[1], texts[2], options, source) < 0 ? NULL : key;
}

static cl_program from_binary(const void *binary, size_t size, const char *options, struct spar_fault *fault) {
    cl_int status;
    cl_program program = clCreateProgramWithBinary(opencl_device.context, 1, &opencl_device.id, &size,
                                                   &(const unsigned char *){binary}, NULL, &status);
    if (!opencl_check(status, "clCreateProgramWithBinary", fault))
        return NULL;
    if (compile(program, options, fault))
        return program;
    clReleaseProgram(program);
    return NULL;
}

/* Whatever goes wrong here, the source still serves.  */
static cl_program from_cache(const char *key, const char *options) {
    size_t size;
    unsigned char *binary = opencl_load_binary(key, &size);
    cl_program program = binary ? from_binary(binary, size, options, &(struct spar_fault){0}) : NULL;
    free(binary);
    return program;
}

/* A null byte follows its *SIZE bytes, of which a driver may give none.  The caller frees it.  */
static char *binary_of(cl_program program, size_t *size, struct spar_fault *fault) {
    if (!OPENCL_CALL(fault, clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES, sizeof *size, size, NULL))
        return NULL;
    char *binary = calloc(*size + 1, 1);
    if (!binary) {
        fault_out_of_memory(fault);
        return NULL;
    }
    if (*size == 0 || OPENCL_CALL(fault, clGetProgramInfo, program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL))
        return binary;
    free(binary);
    return NULL;
}

static void add_to_cache(const char *key, cl_program program) {
    size_t size;
    char *binary = binary_of(program, &size, &(struct spar_fault){0});
    if (binary && size > 0)
        opencl_save_binary(key, (const unsigned char *)binary, size);
    free(binary);
}

static cl_program from_mended_ptx(const char *ptx, const char *options, struct spar_fault *fault) {
    char *mended = ptx_mend(ptx);
    if (!mended) {
        fault_out_of_memory(fault);
        return NULL;
    }
    cl_program program = from_binary(mended, strlen(mended) + 1, options, fault);
    free(mended);
    return program;
}

/* Takes PROGRAM, and returns one that NVIDIA's assembler gets right; ptx.c says what it does not.  */
static cl_program mend_for_nvidia(cl_program program, const char *options, struct spar_fault *fault) {
    size_t size;
    char *binary = binary_of(program, &size, fault);
    if (!binary || ptx_needs_mending(binary)) {
        clReleaseProgram(program);
        program = binary ? from_mended_ptx(binary, options, fault) : NULL;
    }
    free(binary);
    return program;
}

cl_program opencl_build_program(const char *source, const char *options, struct spar_fault *fault) {
    char *key = cache_key(source, options);
    int lock = key ? opencl_lock_entry(key) : -1;
    cl_program program = key ? from_cache(key, options) : NULL;
    if (!program) {
        program = from_source(source, options, fault);
        if (program && opencl_device.is_nvidia)
            program = mend_for_nvidia(program, options, fault);
        if (program && key)
            add_to_cache(key, program);
    }
    opencl_unlock_entry(lock);
    free(key);
    return program;
}

bool opencl_recall(const char *source, const char *name, unsigned *number) {
    char *key = cache_key(source, name);
    size_t size;
    unsigned char *bytes = key ? opencl_load_binary(key, &size) : NULL;
    bool is_found = bytes && size == sizeof *number;
    if (is_found)
        memcpy(number, bytes, size);
    free(bytes);
    free(key);
    return is_found;
}

void opencl_remember(const char *source, const char *name, unsigned number) {
    char *key = cache_key(source, name);
    if (key)
        opencl_save_binary(key, (const unsigned char *)&number, sizeof number);
    free(key);
}
