/* The table of functions between libspar and a device module.

   A function that returns false or null has written why to its fault.  Each thread has its own
   in-order queue, which the module makes on first use.  Every function is thread-safe.  */
#ifndef SPAR_MEMORY_DEVICE_OPS_H
#define SPAR_MEMORY_DEVICE_OPS_H

#include <stdbool.h>
#include <stddef.h>

#define SPAR_DEVICE_OPS_VERSION 1
#define SPAR_DEVICE_OPS_SYMBOL "spar_device_ops"

enum { SPAR_GRID_RANK = 3 };

struct spar_buffer;
struct spar_built_kernel;

struct spar_fault {
    bool no_device; /* nothing went wrong: the machine has no such device */
    char text[512]; /* one line */
};

static inline bool fault_out_of_memory(struct spar_fault *fault) {
    *fault = (struct spar_fault){.text = "the host is out of memory"};
    return false;
}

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

struct spar_device_ops {
    int version;

    /* Called once, first.  choice is "auto", "gpu", "cpu" or part of a device's name.  */
    bool (*open)(const char *choice, struct spar_fault *fault);

    /* Which form of a kernel suits a launch.  needs is the kernel writer's; may_overlap says that a written buffer is
       passed more than once.  */
    unsigned (*choose_form)(const struct spar_grid *grid, unsigned needs, bool may_overlap);
    struct spar_built_kernel *(*build)(const char *source, const char *name, unsigned form, struct spar_fault *fault);

    struct spar_buffer *(*allocate)(size_t size, struct spar_fault *fault);
    bool (*release)(struct spar_buffer *buffer, struct spar_fault *fault);

    /* These three only queue their work: host memory is in use until finish returns.  */
    bool (*upload)(struct spar_buffer *to, size_t offset, const void *from, size_t size, struct spar_fault *fault);
    bool (*download)(void *to, struct spar_buffer *from, size_t offset, size_t size, struct spar_fault *fault);
    bool (*launch)(struct spar_built_kernel *kernel, const struct spar_grid *grid,
                   const struct spar_parameter *arguments, size_t count, struct spar_fault *fault);

    /* Waits for this thread's queue, and fails if anything in it did.  */
    bool (*finish)(struct spar_fault *fault);
};

#endif
