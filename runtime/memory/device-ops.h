/* A device module's functions for memory and queues; loop/kernel-ops.h has those for kernels.

   A function that returns false or null has written why to its fault.  Each thread has its own
   in-order queue, which the module makes on first use.  Every function is thread-safe.  */
#ifndef SPAR_MEMORY_DEVICE_OPS_H
#define SPAR_MEMORY_DEVICE_OPS_H

#include <stdbool.h>
#include <stddef.h>

#define SPAR_DEVICE_OPS_VERSION 1
#define SPAR_DEVICE_OPS_SYMBOL "spar_device_ops"

struct spar_buffer;

struct spar_fault {
    bool no_device; /* nothing went wrong: the machine has no such device */
    char text[512]; /* one line */
};

static inline bool fault_out_of_memory(struct spar_fault *fault) {
    *fault = (struct spar_fault){.text = "the host is out of memory"};
    return false;
}

struct spar_device_ops {
    int version;

    /* Called once, first.  choice is "auto", "gpu", "cpu" or part of a device's name.  */
    bool (*open)(const char *choice, struct spar_fault *fault);

    struct spar_buffer *(*allocate)(size_t size, struct spar_fault *fault);
    bool (*release)(struct spar_buffer *buffer, struct spar_fault *fault);

    /* These only queue their work: host memory is in use until finish returns.  */
    bool (*upload)(struct spar_buffer *to, size_t offset, const void *from, size_t size, struct spar_fault *fault);
    bool (*download)(void *to, struct spar_buffer *from, size_t offset, size_t size, struct spar_fault *fault);

    /* Waits for this thread's queue, and fails if anything in it did.  */
    bool (*finish)(struct spar_fault *fault);
};

#endif
