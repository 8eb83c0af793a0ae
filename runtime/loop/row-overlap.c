#include "loop/row-overlap.h"

#include <stdlib.h>
#include <string.h>

/* A table with wider gaps, or whose slots data choose, is not gone through.  */
enum { LONGEST_TABLE_BITS = 31 };

static struct byte_range table_of(const struct spar_touch *touch, const uint64_t *values, const struct reach *reach) {
    wide length = reach->slots.high - reach->slots.low;
    if (!(touch->flags & SPAR_TOUCH_IN_ROW) || (touch->flags & SPAR_TOUCH_NEW_ROW) || reach->kind == REACH_NOTHING ||
        reach->slot_step < 0 || length >> LONGEST_TABLE_BITS || !values[touch->argument])
        return (struct byte_range){0, 0};
    uintptr_t begin = values[touch->argument] + (uintptr_t)reach->slots.low;
    return (struct byte_range){begin, begin + (uintptr_t)length + size_of_slot(touch)};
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

static void list_stretches(const struct row_run *run, const unsigned char *copy, stretch_list *certain,
                           stretch_list *possible) {
    struct byte_range table;
    bool may_be_missing;
    for (int64_t end = 0, i = 0; next_table(run->test, run->values, run->reaches, &end, &table, &may_be_missing);
         copy += bytes_in(table))
        for (; i < end; i++) {
            struct byte_range slots = table_of(&run->test->touches[i], run->values, &run->reaches[i]);
            if (bytes_in(slots))
                add_stretches(run, i, slots, copy + (slots.begin - table.begin), certain, possible);
        }
}

/* Whether a touch that uses no slot may reach a part of the stretch.  One member of an array's structs misses the others.  */
static bool reaches_into(const struct reach *reach, uintptr_t pointer, const struct stretch_of_row *row) {
    struct interval bytes = reach->kind == REACH_BYTES ? reach->bytes : (struct interval){0, 0};
    wide begin = (wide)row->begin - pointer, end = (wide)row->end - pointer;
    if (reach->kind == REACH_NOTHING || !pointer || begin >= end || end <= bytes.low || begin > bytes.high)
        return false;
    if (reach->kind != REACH_BYTES || reach->step <= reach->size)
        return true;
    wide latest = bytes.low + floor_divide(end - 1 - bytes.low, reach->step) * reach->step;
    return latest + reach->size > begin;
}

static bool meets_array(const struct row_run *run, int64_t number, struct stretch_of_row *row) {
    const struct spar_touch *touch = &run->test->touches[number];
    if (!(row->is_written || (touch->flags & SPAR_TOUCH_WRITES)) ||
        !reaches_into(&run->reaches[number], run->values[touch->argument], row))
        return false;
    if (row->kind == STRETCH_CERTAIN)
        return true;
    narrow_stretch(run, row);
    return may_clash(touch, &run->test->touches[row->touch]) &&
           reaches_into(&run->reaches[number], run->values[touch->argument], row);
}

static bool meets_other_arrays(const struct row_run *run, stretch_list *list, int64_t culprits[2]) {
    for (int64_t i = run->test->fetch_count; i < run->test->touch_count; i++) {
        const struct spar_touch *touch = &run->test->touches[i];
        if ((touch->flags & SPAR_TOUCH_IN_ROW) || !(touch->flags & (SPAR_TOUCH_READS | SPAR_TOUCH_WRITES)))
            continue;
        LIST_EACH (row, list)
            if (meets_array(run, i, row)) {
                culprits[0] = row->argument;
                culprits[1] = touch->argument;
                return true;
            }
    }
    return false;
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

static bool is_any_written(const stretch_list *list) {
    LIST_EACH (row, list)
        if (row->is_written)
            return true;
    return false;
}

static bool meet_one_another(stretch_list *list, int64_t culprits[2]) {
    if (!is_any_written(list))
        return false;
    sort_stretches(list->items, list->count);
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

/* Whether a work-group shares out the inner loops of an iteration.  */
static bool has_inner_pairs(const struct spar_dependences *test) {
    for (int64_t i = 0; i < test->pair_count; i++)
        if (test->pairs[i].fixed_count > 0)
            return true;
    return false;
}

/* The test of the pairs answers for one slot, and an iteration may have two pointers into a row of its own.  */
static bool may_conflict(const struct row_run *run, struct stretch_of_row *a, struct stretch_of_row *b) {
    if (a->slot == b->slot || !may_clash(&run->test->touches[a->touch], &run->test->touches[b->touch]))
        return false;
    narrow_stretch(run, a);
    narrow_stretch(run, b);
    return a->begin < b->end && b->begin < a->end &&
           (a->iteration == NO_ITERATION || a->iteration != b->iteration || has_inner_pairs(run->test));
}

typedef LIST_OF(struct stretch_of_row *) open_stretches;

/* Returns one of OPEN that may conflict with NEXT, or null.  Drops those that end before POSITION.  */
static const struct stretch_of_row *find_rival(const struct row_run *run, open_stretches *open, uintptr_t position,
                                               struct stretch_of_row *next) {
    for (size_t i = open->count; i--;) {
        if (open->items[i]->end <= position)
            open->items[i] = open->items[--open->count];
        else if (may_conflict(run, open->items[i], next))
            return open->items[i];
    }
    return NULL;
}

static bool may_meet_one_another(const struct row_run *run, stretch_list *list, int64_t culprits[2]) {
    if (!is_any_written(list))
        return false;
    open_stretches read = {0}, written = {0};
    const struct stretch_of_row *rival = NULL;
    sort_stretches(list->items, list->count);
    for (size_t i = 0; i < list->count && !rival; i++) {
        struct stretch_of_row *next = &list->items[i];
        uintptr_t position = next->begin;
        if (next->kind == STRETCH_TO_NEXT_ROW)
            continue;
        rival = find_rival(run, &written, position, next);
        if (!rival && next->is_written)
            rival = find_rival(run, &read, position, next);
        if (rival) {
            culprits[0] = rival->argument;
            culprits[1] = next->argument;
        }
        open_stretches *own = next->is_written ? &written : &read;
        LIST_APPEND(own, next);
    }
    free(read.items);
    free(written.items);
    return rival;
}

static bool compare_rows(const struct row_run *run, const unsigned char *tables, int64_t culprits[2]) {
    stretch_list certain = {0}, possible = {0};
    list_stretches(run, tables, &certain, &possible);
    bool meet = meets_other_arrays(run, &certain, culprits) || meet_one_another(&certain, culprits);
    if (!meet && possible.count) {
        LIST_EACH (row, &certain)
            if (!has_possible_stretches(run, row->touch))
                LIST_APPEND(&possible, *row);
        meet = meets_other_arrays(run, &possible, culprits) || may_meet_one_another(run, &possible, culprits);
    }
    free(certain.items);
    free(possible.items);
    return !meet;
}

bool rows_are_apart(const struct row_run *run, struct seen_tables *seen, int64_t culprits[2]) {
    if (!read_tables(run->test, run->values, run->reaches, seen)) {
        seen->are_apart = compare_rows(run, seen->bytes.items, seen->culprits);
        seen->is_valid = true;
    }
    if (!seen->are_apart)
        memcpy(culprits, seen->culprits, sizeof seen->culprits);
    return seen->are_apart;
}
