#include "loop/row-overlap.h"

#include <stdlib.h>
#include <string.h>

/* A table with wider gaps, or whose slots data choose, is not gone through.  */
enum { LONGEST_TABLE_BITS = 31 };

/* Bytes that are reached through one slot.  */
struct stretch_of_row {
    uintptr_t begin, end, slot;
    int32_t argument;
    bool is_written;
};

typedef LIST_OF(struct stretch_of_row) stretch_list;

static struct byte_range table_of(const struct spar_touch *touch, const uint64_t *values, const struct reach *reach) {
    wide length = reach->slots.high - reach->slots.low;
    if (!(touch->flags & SPAR_TOUCH_IN_ROW) || (touch->flags & SPAR_TOUCH_NEW_ROW) || reach->kind == REACH_NOTHING ||
        reach->slot_step < 0 || length >> LONGEST_TABLE_BITS || !values[touch->argument])
        return (struct byte_range){0, 0};
    uintptr_t begin = values[touch->argument] + (uintptr_t)reach->slots.low;
    return (struct byte_range){begin, begin + (uintptr_t)length + sizeof(void *)};
}

/* Finds the next table to read, from touch *INDEX on: the touches of a range share what they have in common.  */
static bool next_table(const struct spar_dependences *test, const uint64_t *values, const struct reach *reaches,
                       int64_t *index, struct byte_range *table, bool *may_be_missing) {
    *table = (struct byte_range){0, 0};
    *may_be_missing = false;
    for (; *index < test->touch_count; ++*index) {
        const struct spar_touch *touch = &test->touches[*index];
        struct byte_range own = table_of(touch, values, &reaches[*index]);
        if (!bytes_in(own))
            continue;
        if (bytes_in(*table) && !bytes_overlap(*table, own))
            break;
        bool is_new = !bytes_in(*table) || own.begin < table->begin || own.end > table->end;
        *may_be_missing |= is_new && (touch->flags & (SPAR_TOUCH_GUARDED | SPAR_TOUCH_BY_DATA));
        *table = bytes_hull(*table, own);
    }
    return bytes_in(*table);
}

/* Brings SEEN up to date, and returns whether it was.  What is not mapped reads as null pointers.  */
static bool read_tables(const struct spar_dependences *test, const uint64_t *values, const struct reach *reaches,
                        struct seen_tables *seen) {
    bool is_same = seen->is_valid, may_be_missing;
    size_t used = 0;
    struct byte_range table;
    for (int64_t index = 0; next_table(test, values, reaches, &index, &table, &may_be_missing);) {
        size_t size = bytes_in(table);
        if (seen->bytes.count < used + size) {
            LIST_SPLICE(&seen->bytes, seen->bytes.count, 0, used + size - seen->bytes.count);
            is_same = false;
        }
        spar_host_access(table.begin, size, SPAR_HOST_READS);
        void *copy = may_be_missing ? calloc(size, 1) : NULL;
        if (copy)
            read_if_mapped(copy, table.begin, size);
        const void *now = copy ? copy : (const void *)table.begin;
        is_same = is_same && memcmp(seen->bytes.items + used, now, size) == 0;
        if (!is_same)
            memcpy(seen->bytes.items + used, now, size);
        free(copy);
        used += size;
    }
    return is_same;
}

static void add_rows(stretch_list *list, const struct spar_touch *touch, const struct reach *reach,
                     struct byte_range slots, const unsigned char *copy) {
    size_t step = reach->slot_step ? (size_t)reach->slot_step : sizeof(void *);
    for (size_t at = 0; at + sizeof(void *) <= bytes_in(slots); at += step) {
        uintptr_t row;
        memcpy(&row, copy + at, sizeof row);
        if (row)
            LIST_APPEND(list, (struct stretch_of_row){.begin = row + (uintptr_t)reach->in_each.low,
                                                      .end = row + (uintptr_t)reach->in_each.high + 1,
                                                      .slot = slots.begin + at,
                                                      .argument = (int32_t)touch->argument,
                                                      .is_written = touch->flags & SPAR_TOUCH_WRITES});
    }
}

static void list_stretches(const struct spar_dependences *test, const uint64_t *values, const struct reach *reaches,
                           const unsigned char *copy, stretch_list *list) {
    struct byte_range table;
    bool may_be_missing;
    for (int64_t end = 0, i = 0; next_table(test, values, reaches, &end, &table, &may_be_missing);
         copy += bytes_in(table))
        for (; i < end; i++) {
            struct byte_range slots = table_of(&test->touches[i], values, &reaches[i]);
            if (bytes_in(slots))
                add_rows(list, &test->touches[i], &reaches[i], slots, copy + (slots.begin - table.begin));
        }
}

/* Whether a touch that uses no slot may reach a part of the stretch.  One member of an array's structs misses the others.  */
static bool reaches_into(const struct reach *reach, uintptr_t pointer, const struct stretch_of_row *row) {
    struct interval bytes = reach->kind == REACH_BYTES ? reach->bytes : (struct interval){0, 0};
    wide begin = (wide)row->begin - pointer, end = (wide)row->end - pointer;
    if (reach->kind == REACH_NOTHING || !pointer || end <= bytes.low || begin > bytes.high)
        return false;
    if (reach->kind != REACH_BYTES || reach->step <= reach->size)
        return true;
    wide latest = bytes.low + floor_divide(end - 1 - bytes.low, reach->step) * reach->step;
    return latest + reach->size > begin;
}

static bool meets_other_arrays(const struct spar_dependences *test, const uint64_t *values, const struct reach *reaches,
                               const stretch_list *list, int64_t culprits[2]) {
    for (int64_t i = test->fetch_count; i < test->touch_count; i++) {
        const struct spar_touch *touch = &test->touches[i];
        if ((touch->flags & SPAR_TOUCH_IN_ROW) || !(touch->flags & (SPAR_TOUCH_READS | SPAR_TOUCH_WRITES)))
            continue;
        LIST_EACH (row, list)
            if ((row->is_written || (touch->flags & SPAR_TOUCH_WRITES)) &&
                reaches_into(&reaches[i], values[touch->argument], row)) {
                culprits[0] = row->argument;
                culprits[1] = touch->argument;
                return true;
            }
    }
    return false;
}

static int by_address(const void *a, const void *b) {
    uintptr_t first = ((const struct stretch_of_row *)a)->begin, second = ((const struct stretch_of_row *)b)->begin;
    return (first > second) - (first < second);
}

/* Of the stretches so far: the one that ends last, and the one that does among those of other slots.  */
struct frontier {
    const struct stretch_of_row *last, *other;
};

static void advance(struct frontier *frontier, const struct stretch_of_row *next) {
    bool is_other = frontier->last && frontier->last->slot != next->slot;
    if (!frontier->last || next->end > frontier->last->end) {
        frontier->other = is_other ? frontier->last : frontier->other;
        frontier->last = next;
    } else if (is_other && (!frontier->other || next->end > frontier->other->end)) {
        frontier->other = next;
    }
}

static bool meet_one_another(stretch_list *list, int64_t culprits[2]) {
    bool is_any_written = false;
    LIST_EACH (row, list)
        is_any_written |= row->is_written;
    if (!is_any_written)
        return false;
    qsort(list->items, list->count, sizeof *list->items, by_address);
    struct frontier touched = {0}, written = {0};
    LIST_EACH (next, list) {
        const struct frontier *before = next->is_written ? &touched : &written;
        const struct stretch_of_row *rival =
            before->last && before->last->slot == next->slot ? before->other : before->last;
        if (rival && rival->end > next->begin) {
            culprits[0] = rival->argument;
            culprits[1] = next->argument;
            return true;
        }
        advance(&touched, next);
        if (next->is_written)
            advance(&written, next);
    }
    return false;
}

bool rows_are_apart(const struct spar_dependences *test, const uint64_t *values, const struct reach *reaches,
                    struct seen_tables *seen, int64_t culprits[2]) {
    if (!read_tables(test, values, reaches, seen)) {
        stretch_list list = {0};
        list_stretches(test, values, reaches, seen->bytes.items, &list);
        seen->are_apart = !meets_other_arrays(test, values, reaches, &list, seen->culprits) &&
                          !meet_one_another(&list, seen->culprits);
        seen->is_valid = true;
        free(list.items);
    }
    if (!seen->are_apart)
        memcpy(culprits, seen->culprits, sizeof seen->culprits);
    return seen->are_apart;
}
