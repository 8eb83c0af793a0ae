#include "stream/spans.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "core/fatal.h"

void queue_init(struct span_queue *queue) {
    queue->spans = queue->in_place;
    queue->capacity = SPANS_IN_PLACE;
    queue->length = queue->items = 0;
}

void queue_release(struct span_queue *queue) {
    if (queue->spans != queue->in_place)
        free(queue->spans);
}

static void grow(struct span_queue *queue) {
    queue->capacity *= 4;
    struct span *spans = malloc(queue->capacity * sizeof *spans);
    if (!spans)
        fatal("out of memory for a stream's queue");
    memcpy(spans, queue->spans, queue->length * sizeof *spans);
    queue_release(queue);
    queue->spans = spans;
}

static void insert_at(struct span_queue *queue, unsigned index, struct span span) {
    if (queue->length == queue->capacity)
        grow(queue);
    for (unsigned i = queue->length++; i > index; i--)
        queue->spans[i] = queue->spans[i - 1];
    queue->spans[index] = span;
}

static void remove_at(struct span_queue *queue, unsigned index) {
    queue->length--;
    for (unsigned i = index; i < queue->length; i++)
        queue->spans[i] = queue->spans[i + 1];
}

static bool adjoin(struct span left, struct span right) {
    return left.first + left.count == right.first && left.slot + left.count == right.slot;
}

void queue_add(struct span_queue *queue, struct span span) {
    if (!span.count)
        return;
    queue->items += span.count;
    unsigned index = queue->length;
    while (index && queue->spans[index - 1].first > span.first)
        index--;
    if (index && adjoin(queue->spans[index - 1], span))
        queue->spans[--index].count += span.count;
    else
        insert_at(queue, index, span);
    if (index + 1 < queue->length && adjoin(queue->spans[index], queue->spans[index + 1])) {
        queue->spans[index].count += queue->spans[index + 1].count;
        remove_at(queue, index + 1);
    }
}

struct span queue_take(struct span_queue *queue, unsigned index, unsigned count) {
    struct span taken = span_cut(&queue->spans[index], count);
    queue->items -= count;
    if (!queue->spans[index].count)
        remove_at(queue, index);
    return taken;
}

void queue_remove(struct span_queue *queue, struct span items) {
    unsigned index = 0;
    while (queue->spans[index].first + queue->spans[index].count <= items.first)
        index++;
    unsigned before = (unsigned)(items.first - queue->spans[index].first);
    struct span taken = queue_take(queue, index, before + items.count);
    if (before)
        queue_add(queue, span_cut(&taken, before));
}
