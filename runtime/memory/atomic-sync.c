#include "memory/atomic-sync.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "core/fatal.h"
#include "memory/coherence.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

void atomics_begin(void) {
    pthread_mutex_lock(&lock);
}
void atomics_end(void) {
    pthread_mutex_unlock(&lock);
}

#define COMMIT(type)                                                                                                   \
    case sizeof(type): {                                                                                               \
        type old, new;                                                                                                 \
        memcpy(&old, before, sizeof old);                                                                              \
        memcpy(&new, after, sizeof new);                                                                               \
        if (old == new)                                                                                                \
            return true;                                                                                               \
        if (adds)                                                                                                      \
            atomic_fetch_add((_Atomic(type) *)host, new - old);                                                        \
        return adds || atomic_compare_exchange_strong((_Atomic(type) *)host, &old, new);                               \
    }

static bool commit_object(uintptr_t host, const unsigned char *before, const unsigned char *after, size_t size,
                          bool adds) {
    switch (size) {
        COMMIT(uint8_t)
        COMMIT(uint16_t)
        COMMIT(uint32_t)
        COMMIT(uint64_t)
    default:
        return false;
    }
}

bool atomics_commit(struct copy_table *table, struct byte_range range, size_t unit, bool adds) {
    unsigned char *after = malloc(bytes_in(range));
    if (!after)
        fatal("out of memory");
    device_peek(table, range, after);
    const struct region *region = table_region(table, range);
    const unsigned char *before = region->buffer->snapshot + (range.begin - region->origin);
    bool agreed = true;
    for (size_t at = 0, size; agreed && at < bytes_in(range); at += size) {
        for (size = unit; (range.begin + at) % size != 0 || at + size > bytes_in(range);)
            size /= 2;
        agreed = commit_object(range.begin + at, before + at, after + at, size, adds);
    }
    free(after);
    host_takes(table, range, SPAR_HOST_DISCARDS);
    return agreed;
}
