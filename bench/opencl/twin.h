/* Host code shared by the hand-written OpenCL twins.  Every failure ends the program with a message. */
#ifndef TWIN_H
#define TWIN_H

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

/* The arithmetic is that of generated kernels: no contraction, and correctly rounded division and square roots. */
#define OPENCL_SOURCE(...) "#pragma OPENCL FP_CONTRACT OFF\n" #__VA_ARGS__

#define CHECK(call) twin_check(call, #call)
void twin_check(cl_int status, const char *what);

struct twin {
    cl_context context;
    cl_command_queue queue;
    cl_program program;
    size_t group[2]; /* zero leaves the work-group size to the driver */
};

struct twin_buffer {
    cl_mem memory;
    size_t size;
};

/* The first device, on any platform, of the kind that SPAR_DEVICE names: gpu or cpu. */
cl_device_id twin_device(void);

/* Builds the source for twin_device().  TWIN_GROUP, as in 32x8, sets the work-group size. */
struct twin twin_open(const char *source);

cl_kernel twin_kernel(const struct twin *twin, const char *name);

/* Makes a buffer hold at least size bytes.  Growing loses the contents.  The struct starts as {0}. */
void twin_reserve(const struct twin *twin, struct twin_buffer *buffer, size_t size, cl_mem_flags flags);

/* A new buffer, with these contents unless they are null. */
cl_mem twin_array(const struct twin *twin, size_t size, const void *contents);

/* Plain transfers from and to the program's own memory.  A write is only queued. */
void twin_write(const struct twin *twin, cl_mem to, size_t size, const void *from);
void twin_read(const struct twin *twin, cl_mem from, size_t size, void *to);

#define SET(kernel, index, variable) CHECK(clSetKernelArg(kernel, index, sizeof(variable), &(variable)))

/* The range is rounded up to whole work-groups, so the kernel tests its bounds. */
void twin_launch(const struct twin *twin, cl_kernel kernel, size_t width, size_t height);

#endif
