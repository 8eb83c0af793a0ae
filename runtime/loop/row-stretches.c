#include "loop/row-stretches.h"

#include <stdlib.h>
#include <string.h>

#include "loop/objects.h"
#include "marshal/heap.h"

struct vector_pointers {
    uintptr_t start, finish, end_of_storage;
};

size_t size_of_slot(const struct spar_touch *touch) {
    return touch->flags & SPAR_TOUCH_IN_VECTOR ? sizeof(struct vector_pointers) : sizeof(void *);
}

static int by_address(const void *a, const void *b) {
    uintptr_t first = ((const struct stretch_of_row *)a)->begin, second = ((const struct stretch_of_row *)b)->begin;
    return (first > second) - (first < second);
}

void sort_stretches(struct stretch_of_row *stretches, size_t count) {
    for (size_t i = 1; i < count; i++)
        if (stretches[i - 1].begin > stretches[i].begin) {
            qsort(stretches, count, sizeof *stretches, by_address);
            return;
        }
}

/* Where data choose the slots, most may lie outside the table, and hold no row.  */
bool has_possible_stretches(const struct row_run *run, int64_t number) {
    const struct reach *reach = &run->reaches[number];
    return !(run->test->touches[number].flags & SPAR_TOUCH_SLOT_BY_DATA) &&
           (reach->bytes.low < reach->in_each.low || reach->bytes.high > reach->in_each.high);
}

/* BYTES count from the row's pointer.  */
static void keep_within(struct stretch_of_row *stretch, struct interval bytes) {
    wide begin = stretch->row + bytes.low, end = stretch->row + bytes.high + 1;
    if (begin >= stretch->end || end <= stretch->begin) {
        stretch->begin = stretch->end = 0;
        return;
    }
    if (begin > stretch->begin)
        stretch->begin = (uintptr_t)begin;
    if (end < stretch->end)
        stretch->end = (uintptr_t)end;
}

/* A row that has a heap block to itself ends with it.  Where rows share an object, each ends before the next starts, and
   nothing tells where the last does.  Each stretch comes in as the first byte of its row.  */
static void bound_by_objects(struct stretch_of_row *rows, size_t count, struct interval in_each) {
    sort_stretches(rows, count);
    uintptr_t before = 0, own = count ? start_of_object(rows[0].row) : 0;
    for (size_t i = 0; i < count; i++) {
        uintptr_t after = i + 1 < count ? start_of_object(rows[i + 1].row) : 0;
        struct heap_block block;
        if (own && own == after) {
            rows[i].end = rows[i + 1].row;
            rows[i].kind = STRETCH_TO_NEXT_ROW;
        } else if (count > 1 && own == rows[i].row && own != before && find_live_block(own, &block)) {
            rows[i].end = own + block.size;
        } else {
            rows[i].begin = rows[i].row + (uintptr_t)in_each.low;
            rows[i].end = rows[i].row + (uintptr_t)in_each.high + 1;
        }
        before = own;
        own = after;
    }
}

/* Where data have no say, the formulas bound the stretch, and it starts as all of memory.  */
static struct stretch_of_row whole_row(const struct spar_touch *touch, struct stretch_of_row stretch,
                                       const unsigned char *slot) {
    stretch.kind = STRETCH_POSSIBLE;
    stretch.begin = stretch.row;
    stretch.end = stretch.row + 1;
    if (touch->flags & SPAR_TOUCH_IN_VECTOR) {
        struct vector_pointers vector;
        memcpy(&vector, slot, sizeof vector);
        if (vector.start <= vector.finish && vector.finish <= vector.end_of_storage)
            stretch.end = vector.end_of_storage;
    } else if (!(touch->flags & (SPAR_TOUCH_BY_DATA | SPAR_TOUCH_GUARDED))) {
        stretch.begin = 0;
        stretch.end = UINTPTR_MAX;
    }
    return stretch;
}

void add_stretches(const struct row_run *run, int64_t number, struct byte_range slots, const unsigned char *copy,
                   stretch_list *certain, stretch_list *possible) {
    const struct spar_touch *touch = &run->test->touches[number];
    const struct reach *reach = &run->reaches[number];
    size_t step = reach->slot_step ? (size_t)reach->slot_step : sizeof(void *), first = possible->count;
    bool may_go_further = has_possible_stretches(run, number);
    for (size_t at = 0; at + size_of_slot(touch) <= bytes_in(slots); at += step) {
        uintptr_t row;
        memcpy(&row, copy + at, sizeof row);
        if (!row)
            continue;
        struct stretch_of_row stretch = {.begin = row + (uintptr_t)reach->in_each.low,
                                         .end = row + (uintptr_t)reach->in_each.high + 1,
                                         .slot = slots.begin + at,
                                         .row = row,
                                         .iteration = NO_ITERATION,
                                         .argument = (int32_t)touch->argument,
                                         .touch = (int32_t)number,
                                         .kind = STRETCH_CERTAIN,
                                         .is_written = touch->flags & SPAR_TOUCH_WRITES};
        LIST_APPEND(certain, stretch);
        if (may_go_further)
            LIST_APPEND(possible, whole_row(touch, stretch, copy + at));
    }
    if (possible->count > first && !(touch->flags & SPAR_TOUCH_IN_VECTOR) &&
        (touch->flags & (SPAR_TOUCH_BY_DATA | SPAR_TOUCH_GUARDED)))
        bound_by_objects(possible->items + first, possible->count - first, reach->in_each);
    for (size_t i = first; i < possible->count; i++)
        keep_within(&possible->items[i], reach->bytes);
}

void narrow_stretch(const struct row_run *run, struct stretch_of_row *stretch) {
    if (stretch->is_narrowed)
        return;
    stretch->is_narrowed = true;
    struct reach_in_row reach;
    wide slot = (wide)stretch->slot - run->values[stretch->argument];
    if (!find_reach_in_row(run->walk_of(run->data), &run->test->touches[stretch->touch], slot, &reach))
        return;
    if (reach.is_used) {
        keep_within(stretch, reach.bytes);
        stretch->iteration = reach.iteration;
    } else {
        stretch->begin = stretch->end = 0;
    }
}
