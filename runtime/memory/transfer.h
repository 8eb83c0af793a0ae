/* Moves bytes between the host's own memory and device buffers.  */
#ifndef SPAR_MEMORY_TRANSFER_H
#define SPAR_MEMORY_TRANSFER_H

#include "core/lists.h"
#include "memory/command-queue.h"

struct segment {
    unsigned char *host;
    struct device_buffer *buffer;
    size_t offset, size;
    bool has_snapshot;   /* an upload takes one; a download stores only the bytes that differ from it */
    bool keeps_snapshot; /* a download brings it up to date */
    bool follows;        /* the previous segment lies just below, and the bytes between may travel along */
};

typedef LIST_OF(struct segment) segment_list;

/* Two segments this close are cheaper together.  */
enum { LARGEST_GAP = 64 << 10 };

/* The host's memory is free again when these return.  Commands that are queued later see the upload, and the download
   sees those queued before.  */
bool upload_segments(struct command_queue *commands, const struct segment *segments, size_t count,
                     struct spar_fault *fault);
bool download_segments(struct command_queue *commands, const struct segment *segments, size_t count,
                       struct spar_fault *fault);

/* How many threads share a large transfer.  */
unsigned transfer_threads(unsigned workers);

#endif
