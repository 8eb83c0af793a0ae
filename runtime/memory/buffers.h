/* Device buffers, kept for reuse: making one costs more than a small kernel.  Thread-safe.  */
#ifndef SPAR_MEMORY_BUFFERS_H
#define SPAR_MEMORY_BUFFERS_H

#include <stdint.h>

#include "memory/device-ops.h"

struct device_buffer {
    struct spar_buffer *handle;
    size_t size;
    unsigned char *snapshot; /* null, or as much host memory; its pages cost nothing until they are used */
    unsigned users;          /* regions of the thread that has it */
    uint64_t last_command;   /* of that thread's queue to use it */
    struct device_buffer *next;
};

/* Unlinks the closest fit that wastes at most half, if the list has one.  */
struct device_buffer *buffer_pick(struct device_buffer **list, size_t size);

/* A buffer of at least this size, with any contents; or null.  */
struct device_buffer *buffer_take(const struct spar_device_ops *device, size_t size, struct spar_fault *fault);

bool buffer_add_snapshot(struct device_buffer *buffer, struct spar_fault *fault);

/* No queued command may still use the buffer.  */
void buffer_release(const struct spar_device_ops *device, struct device_buffer *buffer);

/* Returns the memory of the buffers that nobody is using to the device.  False if there were none.  */
bool buffers_release_idle(const struct spar_device_ops *device);

#endif
