/* Items that follow each other both in the stream and in the ring, and sorted queues of them. */
#ifndef SPAR_STREAM_SPANS_H
#define SPAR_STREAM_SPANS_H

#include <stdint.h>

struct span {
    uint64_t first; /* the number of its first item */
    unsigned slot;  /* where in the ring that item's frame is */
    unsigned count;
};

enum { SPANS_IN_PLACE = 4 };

/* Sorted by `first`, with neighbours joined.  Must not move once initialised. */
struct span_queue {
    struct span *spans;
    unsigned length, capacity;
    unsigned items;
    struct span in_place[SPANS_IN_PLACE];
};

/* Cuts the first `count` items off a span, and returns them. */
static inline struct span span_cut(struct span *span, unsigned count) {
    struct span front = {.first = span->first, .slot = span->slot, .count = count};
    *span = (struct span){.first = span->first + count, .slot = span->slot + count, .count = span->count - count};
    return front;
}

void queue_init(struct span_queue *queue);
void queue_release(struct span_queue *queue);

/* Does nothing with an empty span. */
void queue_add(struct span_queue *queue, struct span span);

/* Removes the first `count` items of the span at `index`. */
struct span queue_take(struct span_queue *queue, unsigned index, unsigned count);

/* Removes items that lie together in one of its spans. */
void queue_remove(struct span_queue *queue, struct span items);

#endif
