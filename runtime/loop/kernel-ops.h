/* A device module's functions for kernels.  The rules of memory/device-ops.h hold here too.  */
#ifndef SPAR_LOOP_KERNEL_OPS_H
#define SPAR_LOOP_KERNEL_OPS_H

#include <stdint.h>

#include "loop/device-list.h"
#include "memory/device-ops.h"

#define SPAR_KERNEL_OPS_SYMBOL "spar_kernel_ops"

enum { SPAR_GRID_RANK = 3 };

struct spar_built_kernel;

/* A buffer, which may be null, where size is 0; otherwise the first size bytes of value.  */
struct spar_parameter {
    uint64_t value;
    size_t size;
};

/* A 0 leaves the choice to the module.  */
struct spar_shape {
    unsigned size;         /* SPAR_SIZE: a power of two */
    unsigned width, items; /* of a work-group with an item for each iteration */
};

/* The iterations of a launch, the fastest dimension first.  spar/abi-kernel.h says how a kernel receives them.  */
struct spar_grid {
    unsigned rank, needs;
    size_t size[SPAR_GRID_RANK];
    size_t start[SPAR_GRID_RANK]; /* the iterations before it are left out */
    bool may_start_late;          /* in this launch or another, which should use the same form */
    struct spar_shape shape;
    size_t members;     /* with SPAR_NEEDS_MEMBERS */
    size_t most_owners; /* of slices, for a kernel that runs on a grid of any size; at least 1 */
};

/* How a grid is dealt out.  */
struct spar_layout {
    size_t group[SPAR_GRID_RANK];  /* the work-items in a group */
    size_t groups[SPAR_GRID_RANK]; /* set only for a kernel that runs on a grid of any size */
};

enum { SPAR_KERNEL_FORMS = 16 * 10 };

/* Is told when a kernel ran, in nanoseconds of CLOCK_MONOTONIC, by the thread that waits for its queue.  */
typedef void spar_kernel_observer(const char *kernel, int64_t start, int64_t end);

struct spar_kernel_ops {
    /* Needs no open device.  */
    void (*list)(struct spar_device_list *list);

    /* Optional, before the first queue is made.  Returns the device's name.  */
    const char *(*observe)(spar_kernel_observer *observer);

    unsigned (*count_units)(void);
    bool (*is_gpu)(void);

    /* A number about a kernel on this device, which is kept on disk beside its binaries.  With no source, it is about none, and needs no open device.  */
    bool (*recall)(const char *source, const char *name, unsigned *number);
    void (*remember)(const char *source, const char *name, unsigned number);

    /* Which form of a kernel suits a launch.  may_overlap says that written memory is passed more than once, and
       has_offsets that some pointer is not at the start of its buffer.  */
    unsigned (*choose_form)(const struct spar_grid *grid, bool may_overlap, bool has_offsets);
    struct spar_built_kernel *(*build)(const char *source, const char *name, unsigned form, struct spar_fault *fault);

    bool (*lay_out)(const struct spar_built_kernel *kernel, const struct spar_grid *grid, struct spar_layout *layout,
                    struct spar_fault *fault);

    /* Only queues the work.  After a failure, *has_begun says whether some of it was queued.  */
    bool (*launch)(struct spar_queue *queue, struct spar_built_kernel *kernel, const struct spar_grid *grid,
                   const struct spar_layout *layout, const struct spar_parameter *arguments, size_t count,
                   bool *has_begun, struct spar_fault *fault);
};

#endif
