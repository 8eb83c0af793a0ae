/* A table of host ranges and their copies on a device.  Ranges that overlap share one copy, at the host's distances, so
   a kernel sees the same aliasing as the sequential loop.  A table belongs to one thread at a time.  */
#ifndef SPAR_MEMORY_COPIES_H
#define SPAR_MEMORY_COPIES_H

#include "memory/buffers.h"
#include "memory/range.h"

/* What the device does with some host memory.  Each range is a hull: it need not touch every byte.  */
struct memory_use {
    struct byte_range read, written;
    bool wholly_written;
};

struct copy {
    struct memory_use use;
    bool shared;      /* by several of the uses that were added */
    uintptr_t origin; /* the host address of the buffer's first byte */
    struct device_buffer *buffer;
};

struct copy_table {
    const struct spar_device_ops *device;
    struct copy *copies; /* with room for every use that will be added */
    size_t count;
};

void copies_add(struct copy_table *table, struct memory_use use);

/* The copy that holds a use that was added, or null if that use touches nothing.  */
const struct copy *copies_find(const struct copy_table *table, struct memory_use use);

/* Whether memory that is written can be reached through more than one use.  */
bool copies_alias(const struct copy_table *table);

/* Gives each copy a buffer and queues its upload.  */
bool copies_send(struct copy_table *table, struct spar_fault *fault);

/* Waits for the queue, and brings what was written to the host.  After a failure, the only host bytes that may have
   changed are those that the device overwrites without reading, so the same work can be done again.  */
bool copies_fetch(struct copy_table *table, struct spar_fault *fault);

/* Gives the buffers back.  The queue must be empty.  */
void copies_release(struct copy_table *table);

#endif
