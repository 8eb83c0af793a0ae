#include "stream/attachments.h"

#include <errno.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "core/fatal.h"
#include "spar/abi-stream.h"

struct attachment {
    struct attachment *older;
    void *address; /* where remembered bytes belong, or null */
    size_t bytes;
    char data[];
};

static struct attachment *attach(void **attachments, void *address, size_t bytes, size_t padding) {
    int saved_errno = errno;
    struct attachment *block = bytes <= PTRDIFF_MAX ? malloc(sizeof *block + bytes + padding) : NULL;
    if (!block)
        fatal("out of memory: an item of a stream needs %zu bytes", bytes);
    *block = (struct attachment){.older = *attachments, .address = address, .bytes = bytes};
    *attachments = block;
    errno = saved_errno;
    return block;
}

void *spar_item_allocate(void **attachments, size_t bytes, size_t alignment) {
    size_t mask = alignment ? alignment - 1 : 0;
    char *data = attach(attachments, NULL, bytes, mask)->data;
    return data + (-(uintptr_t)data & mask);
}

void spar_item_remember(void **attachments, void *address, size_t bytes) {
    if (bytes)
        memcpy(attach(attachments, address, bytes, 0)->data, address, bytes);
}

void attachments_undo(void *const *attachments) {
    for (const struct attachment *block = *attachments; block; block = block->older)
        if (block->address)
            memcpy(block->address, block->data, block->bytes);
}

void attachments_free(void **attachments) {
    while (*attachments) {
        struct attachment *block = *attachments;
        *attachments = block->older;
        free(block);
    }
}
