#include <stdlib.h>
#include <string.h>

#include "core/fatal.h"
#include "core/sizes.h"
#include "interpose/items/input.h"

/* The bytes lie at the end of the buffer, since more are put in front of them. */
struct unread {
    struct unread *next;
    int descriptor;
    size_t capacity, length;
    char buffer[];
};

atomic_uint unread_descriptors;

static light_lock lock;
static struct unread *first;

/* Needs the lock.  The link is null if the descriptor has none. */
static struct unread **link_to(int descriptor) {
    struct unread **link = &first;
    while (*link && (*link)->descriptor != descriptor)
        link = &(*link)->next;
    return link;
}

static char *start_of(struct unread *kept) {
    return kept->buffer + kept->capacity - kept->length;
}

static void grow(struct unread **link, int descriptor, size_t capacity) {
    struct unread *old = *link, *kept = malloc(sizeof *kept + capacity);
    if (!kept)
        fatal("out of memory for %zu bytes of input that a stream has read ahead", capacity);
    *kept = (struct unread){.next = old ? old->next : NULL,
                            .descriptor = descriptor,
                            .capacity = capacity,
                            .length = old ? old->length : 0};
    if (old)
        memcpy(start_of(kept), start_of(old), old->length);
    unread_descriptors += !old;
    free(old);
    *link = kept;
}

static void discard(struct unread **link) {
    struct unread *kept = *link;
    *link = kept->next;
    unread_descriptors--;
    free(kept);
}

void unread(int descriptor, const void *data, size_t bytes) {
    if (!bytes)
        return;
    lock_acquire(&lock);
    struct unread **link = link_to(descriptor);
    size_t length = bytes + (*link ? (*link)->length : 0);
    if (!*link || length > (*link)->capacity)
        grow(link, descriptor, 2 * length);
    (*link)->length = length;
    memcpy(start_of(*link), data, bytes);
    lock_release(&lock);
}

size_t unread_bytes(int descriptor) {
    if (!unread_descriptors)
        return 0;
    lock_acquire(&lock);
    const struct unread *kept = *link_to(descriptor);
    size_t length = kept ? kept->length : 0;
    lock_release(&lock);
    return length;
}

size_t take_unread(int descriptor, void *data, size_t most, bool only_peeks) {
    if (!unread_descriptors)
        return 0;
    lock_acquire(&lock);
    struct unread **link = link_to(descriptor), *kept = *link;
    size_t count = kept ? smaller(kept->length, most) : 0;
    if (count)
        memcpy(data, start_of(kept), count);
    if (count && !only_peeks && (kept->length -= count) == 0)
        discard(link);
    lock_release(&lock);
    return count;
}

void drop_unread(int descriptor) {
    if (!unread_descriptors)
        return;
    lock_acquire(&lock);
    struct unread **link = link_to(descriptor);
    if (*link)
        discard(link);
    lock_release(&lock);
}
