/* A device module's functions for kernels.  The rules of memory/device-ops.h hold here too.  */
#ifndef SPAR_LOOP_KERNEL_OPS_H
#define SPAR_LOOP_KERNEL_OPS_H

#include "memory/device-ops.h"

#define SPAR_KERNEL_OPS_SYMBOL "spar_kernel_ops"

enum { SPAR_GRID_RANK = 3 };

struct spar_built_kernel;

/* A buffer, which may be null, where size is 0; otherwise the size bytes at value.  */
struct spar_parameter {
    struct spar_buffer *buffer;
    const void *value;
    size_t size;
};

/* The work-items of a launch, the fastest dimension first.  The module may cut a grid into tiles.
   For each dimension, a kernel's parameters start with the tile's `ulong start, uint size`; the
   launch's own arguments follow.  */
struct spar_grid {
    unsigned rank;
    size_t size[SPAR_GRID_RANK];
};

struct spar_kernel_ops {
    /* Which form of a kernel suits a launch.  needs is the kernel writer's; may_overlap says that a written buffer is
       passed more than once.  */
    unsigned (*choose_form)(const struct spar_grid *grid, unsigned needs, bool may_overlap);
    struct spar_built_kernel *(*build)(const char *source, const char *name, unsigned form, struct spar_fault *fault);

    /* Only queues the work.  */
    bool (*launch)(struct spar_built_kernel *kernel, const struct spar_grid *grid,
                   const struct spar_parameter *arguments, size_t count, struct spar_fault *fault);
};

#endif
