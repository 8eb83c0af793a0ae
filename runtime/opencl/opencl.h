/* What the files of the OpenCL module share.  memory/device-ops.h describes the operations.  */
#ifndef SPAR_OPENCL_OPENCL_H
#define SPAR_OPENCL_OPENCL_H

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <signal.h>

#include "loop/kernel-ops.h"

/* fault.c.  Both describe a failure in fault and return false; opencl_check returns true for
   CL_SUCCESS.  */
bool opencl_fail(struct spar_fault *fault, const char *format, ...) __attribute__((format(printf, 2, 3)));
bool opencl_check(cl_int status, const char *call, struct spar_fault *fault);
#define OPENCL_CALL(fault, function, ...) opencl_check(function(__VA_ARGS__), #function, fault)

/* choice.c */
bool opencl_choose(const char *choice, cl_device_id *chosen, struct spar_fault *fault);

/* device.c.  Constant once opencl_open has succeeded.  */
struct opencl_device {
    cl_device_id id;
    cl_context context;
    cl_device_type type;
    cl_uint units;
    cl_ulong largest_buffer;
    size_t largest_group[SPAR_GRID_RANK];
    bool exact_float; /* float has subnormals, and correctly rounded division and square root */
};
extern struct opencl_device opencl_device;
bool opencl_open(const char *choice, struct spar_fault *fault);

/* queue.c.  A command's event goes to *event; opencl_submitted then takes the call's status.  */
struct opencl_command {
    cl_command_queue queue;
    cl_event *event;
};
bool opencl_next_command(struct opencl_command *command, struct spar_fault *fault);
bool opencl_submitted(cl_int status, const char *call, struct spar_fault *fault);
bool opencl_finish(struct spar_fault *fault);

/* buffer.c */
struct spar_buffer *opencl_allocate(size_t size, struct spar_fault *fault);
bool opencl_release(struct spar_buffer *buffer, struct spar_fault *fault);
bool opencl_upload(struct spar_buffer *to, size_t offset, const void *from, size_t size, struct spar_fault *fault);
bool opencl_download(void *to, struct spar_buffer *from, size_t offset, size_t size, struct spar_fault *fault);

/* program.c.  The caller releases the program.  */
cl_program opencl_build_program(const char *source, const char *options, struct spar_fault *fault);

/* signals.c.  These bracket calls in which a driver may start threads or install handlers.  */
struct opencl_signals {
    sigset_t mask;
    stack_t alternate_stack;
    struct sigaction actions[_NSIG];
};
void opencl_save_signals(struct opencl_signals *saved);
void opencl_restore_signals(const struct opencl_signals *saved);

#endif
