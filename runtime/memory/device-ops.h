/* A device module's functions for memory and queues; loop/kernel-ops.h has those for kernels.

   A function that returns false or null has written why to its fault.  A queue runs its commands in order.  Several
   threads may call `upload` and `download` on one queue at once; all else that takes a queue is for its owner.  */
#ifndef SPAR_MEMORY_DEVICE_OPS_H
#define SPAR_MEMORY_DEVICE_OPS_H

#include <stdbool.h>
#include <stddef.h>

#include "spar/abi-version.h"

#define SPAR_DEVICE_OPS_SYMBOL "spar_device_ops"

struct spar_buffer;
struct spar_queue;

struct spar_fault {
    bool no_device;       /* nothing went wrong: the machine has no such device */
    bool is_lack_of_code; /* nor here: the program has none for a device */
    bool is_pending;      /* nor here: a kernel is being built */
    char text[512];       /* one line */
};

static inline bool fault_out_of_memory(struct spar_fault *fault) {
    *fault = (struct spar_fault){.text = "the host is out of memory"};
    return false;
}

struct spar_device_ops {
    int version;

    /* Called first, and again only if nothing has been made since.  choice is "auto", "gpu", "cpu" or part of a
       device's name.  */
    bool (*open)(const char *choice, struct spar_fault *fault);
    size_t (*memory_size)(void);

    struct spar_queue *(*create_queue)(struct spar_fault *fault);
    void (*destroy_queue)(struct spar_queue *queue);

    /* The device has set the memory aside by the time that this returns.  */
    struct spar_buffer *(*allocate)(size_t size, struct spar_fault *fault);
    bool (*release)(struct spar_buffer *buffer, struct spar_fault *fault);

    /* Host memory that the device reaches faster than any other, for good; or null.  */
    void *(*pin)(size_t size);

    /* These wait for what is queued, and then for their own work.  */
    bool (*upload)(struct spar_queue *queue, struct spar_buffer *to, size_t offset, const void *from, size_t size,
                   struct spar_fault *fault);
    bool (*download)(struct spar_queue *queue, void *to, struct spar_buffer *from, size_t offset, size_t size,
                     struct spar_fault *fault);

    /* These only queue their work.  Host memory is in use until finish returns.  */
    bool (*queue_upload)(struct spar_queue *queue, struct spar_buffer *to, size_t offset, const void *from, size_t size,
                         struct spar_fault *fault);
    bool (*queue_copy)(struct spar_queue *queue, struct spar_buffer *to, size_t to_offset, struct spar_buffer *from,
                       size_t from_offset, size_t size, struct spar_fault *fault);

    bool (*queue_fill)(struct spar_queue *queue, struct spar_buffer *to, size_t offset, int byte, size_t size,
                       struct spar_fault *fault);

    /* Waits for the queue, and fails if anything in it did.  */
    bool (*finish)(struct spar_queue *queue, struct spar_fault *fault);
};

#endif
