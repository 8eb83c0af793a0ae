#include "core/thread-blocks.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>

#include "core/fatal.h"

struct block {
    struct block *next;
    void **slot;
    void (*release)(void *block);
    max_align_t contents[];
};

static pthread_key_t blocks_key;

static void free_blocks(void *first) {
    for (struct block *block = first, *next; block; block = next) {
        next = block->next;
        if (block->release)
            block->release(block->contents);
        *block->slot = NULL;
        free(block);
    }
}

static void make_key(void) {
    pthread_key_create(&blocks_key, free_blocks);
}

static void *new_block(void **slot, size_t bytes, void (*release)(void *block)) {
    static pthread_once_t has_key = PTHREAD_ONCE_INIT;
    int saved_errno = errno;
    pthread_once(&has_key, make_key);
    struct block *made = calloc(1, sizeof *made + bytes);
    if (!made)
        fatal("out of memory");
    made->next = pthread_getspecific(blocks_key);
    made->slot = slot;
    made->release = release;
    pthread_setspecific(blocks_key, made);
    errno = saved_errno;
    return made->contents;
}

void *thread_block(void **slot, size_t bytes, void (*release)(void *block)) {
    if (!*slot)
        *slot = new_block(slot, bytes, release);
    return *slot;
}
