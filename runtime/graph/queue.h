/* Items of one type, first in first out. */
#ifndef SPAR_GRAPH_QUEUE_H
#define SPAR_GRAPH_QUEUE_H

#include <spar/abi-graph.h>

/* Starts zeroed but for its type.  An output port's argument points to one. */
struct item_queue {
    const struct spar_item_type *type;
    char *bytes;
    size_t first, end, room; /* in items */
};

static inline size_t items_in(const struct item_queue *queue) {
    return queue->end - queue->first;
}

static inline void *item_at(const struct item_queue *queue, size_t index) {
    return queue->bytes + (queue->first + index) * queue->type->size;
}

/* Returns the place of the first new item.  The others may move. */
void *add_items(struct item_queue *queue, size_t count);
void append_items(struct item_queue *queue, const void *items, size_t count);

/* They stay where they are until more are added. */
static inline void remove_items(struct item_queue *queue, size_t count) {
    if ((queue->first += count) == queue->end)
        queue->first = queue->end = 0;
}

#endif
