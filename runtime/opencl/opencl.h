/* What the files of the OpenCL module share.  memory/device-ops.h describes the operations.  */
#ifndef SPAR_OPENCL_OPENCL_H
#define SPAR_OPENCL_OPENCL_H

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <pthread.h>
#include <signal.h>
#include <spar/abi-kernel.h>
#include <stdatomic.h>

#include "core/sizes.h"
#include "loop/kernel-ops.h"

/* fault.c.  Both describe a failure in fault and return false; opencl_check returns true for
   CL_SUCCESS.  */
bool opencl_fail(struct spar_fault *fault, const char *format, ...) __attribute__((format(printf, 2, 3)));
bool opencl_check(cl_int status, const char *call, struct spar_fault *fault);
#define OPENCL_CALL(fault, function, ...) opencl_check(function(__VA_ARGS__), #function, fault)

/* choice.c */
bool opencl_choose(const char *choice, cl_device_id *chosen, struct spar_fault *fault);

/* A card with memory of its own beats an integrated one, whose units are many but small.  */
static inline uint64_t rating_of(bool shares_host_memory, cl_uint units, cl_uint megahertz) {
    return (uint64_t)!shares_host_memory << 63 | (uint64_t)units * megahertz;
}

/* list.c */
void opencl_list(struct spar_device_list *list);

/* device.c.  Constant once opencl_open has succeeded.  */
struct opencl_device {
    cl_device_id id;
    cl_context context;
    cl_command_queue service_queue; /* for commands that belong to no thread */
    cl_device_type type;
    bool is_nvidia;
    cl_uint units;
    cl_bool shares_host_memory;
    cl_ulong memory, largest_buffer, local_memory;
    size_t largest_group[SPAR_GRID_RANK];
    bool has_subnormals, rounds_correctly; /* in float; the second is about division and the square root */
};
extern struct opencl_device opencl_device;
bool opencl_open(const char *choice, struct spar_fault *fault);

/* queue.c */
enum { MOST_PENDING = 64 };

struct timing {
    const char *kernel; /* null for other commands, and if nobody observes */
    int64_t queued;
};

/* clFinish need not report a command that failed, so some commands' events are kept and asked.  */
struct spar_queue {
    cl_command_queue handle;
    cl_event pending[MOST_PENDING];
    unsigned pending_count;
    unsigned launches; /* since the queue was last empty */
    struct timing timings[MOST_PENDING];
    int64_t last_kernel_end;
};
struct spar_queue *opencl_create_queue(struct spar_fault *fault);
void opencl_destroy_queue(struct spar_queue *queue);
/* Where the event of the next command goes; opencl_submitted then takes the call's status.  Null after a failure.  */
cl_event *opencl_next_event(struct spar_queue *queue, struct spar_fault *fault);
bool opencl_submitted(struct spar_queue *queue, cl_int status, const char *call, struct spar_fault *fault);
bool opencl_await(cl_event event, struct spar_fault *fault); /* and releases it */
bool opencl_finish(struct spar_queue *queue, struct spar_fault *fault);

/* buffer.c */
extern atomic_uint opencl_buffers_released;
struct spar_buffer *opencl_allocate(size_t size, struct spar_fault *fault);
bool opencl_release(struct spar_buffer *buffer, struct spar_fault *fault);
void *opencl_pin(size_t size);
bool opencl_upload(struct spar_queue *queue, struct spar_buffer *to, size_t offset, const void *from, size_t size,
                   struct spar_fault *fault);
bool opencl_download(struct spar_queue *queue, void *to, struct spar_buffer *from, size_t offset, size_t size,
                     struct spar_fault *fault);
bool opencl_queue_upload(struct spar_queue *queue, struct spar_buffer *to, size_t offset, const void *from, size_t size,
                         struct spar_fault *fault);
bool opencl_queue_copy(struct spar_queue *queue, struct spar_buffer *to, size_t to_offset, struct spar_buffer *from,
                       size_t from_offset, size_t size, struct spar_fault *fault);

bool opencl_queue_fill(struct spar_queue *queue, struct spar_buffer *to, size_t offset, int byte, size_t size,
                       struct spar_fault *fault);

/* program.c.  The caller releases the program.  */
cl_program opencl_build_program(const char *source, const char *options, struct spar_fault *fault);
bool opencl_recall(const char *source, const char *name, unsigned *number);
void opencl_remember(const char *source, const char *name, unsigned number);

/* cache.c.  KEY is all that a binary depends on.  The caller frees a binary; null if there is no sound one.  */
unsigned char *opencl_load_binary(const char *key, size_t *size);
void opencl_save_binary(const char *key, const unsigned char *binary, size_t size);

/* Processes take turns to build one program: all but the first then find it here, and PoCL's own cache breaks if two fill it at
   once.  The lock is -1 if there is none to be had.  */
int opencl_lock_entry(const char *key);
void opencl_unlock_entry(int lock);

/* kernel.c */
struct spar_built_kernel {
    cl_kernel handle;
    char *name;
    unsigned form;
    size_t most_items; /* in a work-group */
    bool has_run;
    pthread_mutex_t lock;      /* a cl_kernel has one set of arguments */
    unsigned buffers_released; /* when they were set */
    size_t parameter_count;
    struct spar_parameter *as_set; /* the size is SIZE_MAX where nothing is */
};

/* A kernel's form: each bit stands for a macro of spar/abi-kernel.h, and the rest is the logarithm of SPAR_SIZE.  */
enum { MAY_OVERLAP = 1, TILED = 2, IN_ROWS = 4, NO_OFFSETS = 8, SIZE_SHIFT = 4 };
enum { ROWS = 8 };

/* layout.c */
unsigned opencl_choose_form(const struct spar_grid *grid, bool may_overlap, bool has_offsets);
bool opencl_lay_out(const struct spar_built_kernel *kernel, const struct spar_grid *grid, struct spar_layout *layout,
                    struct spar_fault *fault);

/* launch.c */
bool opencl_launch(struct spar_queue *queue, struct spar_built_kernel *kernel, const struct spar_grid *grid,
                   const struct spar_layout *layout, const struct spar_parameter *arguments, size_t count,
                   bool *has_begun, struct spar_fault *fault);

/* timing.c.  The start is for the command that gets the queue's next event, and the end for a finished one.  */
extern spar_kernel_observer *opencl_observer;
const char *opencl_observe(spar_kernel_observer *observer);
void opencl_start_timing(struct spar_queue *queue, const struct spar_built_kernel *kernel);
void opencl_end_timing(struct spar_queue *queue, unsigned index);

static inline size_t parts_of(size_t size, size_t part) {
    return size / part + (size % part != 0);
}

static inline unsigned rows_per_item(unsigned form, unsigned dimension) {
    return dimension == 1 && (form & IN_ROWS) ? ROWS : 1;
}

static inline size_t points_per_item(const struct spar_grid *grid, unsigned form, unsigned dimension) {
    return dimension < 2 && (grid->needs & SPAR_NEEDS_SQUARES) ? grid->shape.size : rows_per_item(form, dimension);
}

static inline bool runs_on_any_grid(const struct spar_grid *grid) {
    return grid->needs & (SPAR_NEEDS_STRIDES | SPAR_NEEDS_STRETCHES);
}

/* signals.c.  These bracket calls in which a driver may start threads or install handlers.  */
struct opencl_signals {
    sigset_t mask;
    stack_t alternate_stack;
    struct sigaction actions[_NSIG];
};
void opencl_save_signals(struct opencl_signals *saved);
void opencl_restore_signals(const struct opencl_signals *saved);

/* generator.c.  These bracket the same calls.  */
void opencl_hide_generator(void);
void opencl_restore_generator(void);

#endif
