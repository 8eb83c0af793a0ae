#include "core/lists.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "core/fatal.h"

void *list_splice(void *items, size_t size, size_t *count, size_t *room, size_t index, size_t removed, size_t added) {
    assert(index + removed <= *count);
    size_t tail = *count - index - removed;
    *count = index + added + tail;
    if (*count > *room) {
        *room = *count + *count / 2 + 4;
        items = reallocarray(items, *room, size);
        if (!items)
            fatal("out of memory");
    }
    if (tail && added != removed)
        memmove((char *)items + (index + added) * size, (char *)items + (index + removed) * size, tail * size);
    return items;
}
