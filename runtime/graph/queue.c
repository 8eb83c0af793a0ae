#include "graph/queue.h"

#include <spar.h>
#include <stdlib.h>
#include <string.h>

#include "core/fatal.h"
#include "core/sizes.h"

/* The spare byte keeps the end of the last item from being the start of another block. */
static void make_room(struct item_queue *queue, size_t added) {
    size_t count = items_in(queue), size = queue->type->size;
    if (queue->first >= count && count + added <= queue->room) {
        memcpy(queue->bytes, item_at(queue, 0), count * size);
    } else {
        size_t room = larger(count + added, 2 * count);
        void *bytes;
        if (posix_memalign(&bytes, larger(queue->type->alignment, sizeof(void *)), room * size + 1) != 0)
            fatal("out of memory for %zu items of %s", room, queue->type->name);
        if (count)
            memcpy(bytes, item_at(queue, 0), count * size);
        free(queue->bytes);
        queue->bytes = bytes;
        queue->room = room;
    }
    queue->first = 0;
    queue->end = count;
}

void *add_items(struct item_queue *queue, size_t count) {
    if (queue->end + count > queue->room)
        make_room(queue, count);
    queue->end += count;
    return queue->bytes + (queue->end - count) * queue->type->size;
}

void append_items(struct item_queue *queue, const void *items, size_t count) {
    if (count)
        memcpy(add_items(queue, count), items, count * queue->type->size);
}

void *spar_graph_emit_(struct spar_output *port) {
    return add_items((struct item_queue *)port, 1);
}
