/* Device buffers, kept for reuse: making one costs more than a small kernel.  Thread-safe.  */
#ifndef SPAR_MEMORY_BUFFERS_H
#define SPAR_MEMORY_BUFFERS_H

#include "memory/device-ops.h"

struct device_buffer {
    struct spar_buffer *handle;
    size_t size;
    unsigned char *staging; /* host memory for transfers, kept so that its pages stay mapped */
    size_t staging_size;
    struct device_buffer *next_idle;
};

/* A buffer of at least these sizes, with any contents; or null.  */
struct device_buffer *buffer_take(const struct spar_device_ops *device, size_t size, size_t staging_size,
                                  struct spar_fault *fault);

/* No queued command may still use the buffer.  */
void buffer_give_back(const struct spar_device_ops *device, struct device_buffer *buffer);

/* Returns the memory of the buffers that nobody is using to the device.  False if there were none.  */
bool buffers_release_idle(const struct spar_device_ops *device);

#endif
