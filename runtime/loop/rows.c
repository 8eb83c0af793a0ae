#include "loop/rows.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/fatal.h"

struct row {
    struct byte_range range;
    int64_t *place;
    const struct spar_rows *described;
};

static int by_address(const void *a, const void *b) {
    uintptr_t first = ((const struct row *)a)->range.begin, second = ((const struct row *)b)->range.begin;
    return (first > second) - (first < second);
}

size_t rows_within(struct byte_range pointers, const struct spar_rows *rows) {
    size_t bytes = bytes_in(pointers);
    return bytes < sizeof(void *) ? 0 : (bytes - sizeof(void *)) / rows->stride + 1;
}

struct byte_range with_siblings(struct byte_range pointers, const struct spar_rows *rows) {
    size_t siblings = rows->size_of ? rows->stride : 0;
    return (struct byte_range){pointers.begin - siblings, pointers.end + siblings};
}

struct byte_range row_at(const struct launch_argument *all, const struct spar_rows *rows, size_t index) {
    const unsigned char *pointer = (const unsigned char *)all->pointers.begin + index * rows->stride;
    uintptr_t begin;
    memcpy(&begin, pointer, sizeof begin);
    int64_t size = rows->size_of ? rows->size_of(pointer) : (int64_t)all->size;
    return (struct byte_range){begin, begin == 0 || size <= 0 ? begin : begin + size};
}

static size_t count_rows(const struct bindings *bindings, const struct spar_rows *rows) {
    return rows_within(bindings->items[rows->argument].argument->pointers, rows);
}

static void gather(struct row_set *set, struct bindings *bindings, const struct spar_rows *rows, int64_t *places) {
    struct binding *all = &bindings->items[rows->argument], *table = &bindings->items[rows->places];
    size_t count = count_rows(bindings, rows);
    all->argument->value = all->argument->pointers.begin;
    if (count == 0)
        return;
    host_takes(bindings->table, with_siblings(all->argument->pointers, rows), SPAR_HOST_READS);
    for (size_t i = 0; i < count; i++) {
        struct byte_range row = row_at(all->argument, rows, i);
        if (!bytes_in(row))
            continue;
        LIST_APPEND(&set->rows, (struct row){.range = row, .place = &places[i], .described = rows});
        all->reach = bytes_hull(all->reach, row);
    }
    if (rows->flags & SPAR_WRITE)
        all->written = all->reach;
    table->argument->value = (uintptr_t)places;
    table->reach = (struct byte_range){(uintptr_t)places, (uintptr_t)(places + count)};
    bindings->uses[rows->places].read = table->reach;
}

/* A row's place, and what the host has fetched, stand for the whole run.  */
static bool changes_what_is_fixed(const struct row_set *set, const struct bindings *bindings) {
    for (size_t i = 0; i < bindings->count; i++) {
        struct byte_range fixed =
            bytes_hull(bindings->items[i].argument->fetched, bindings->items[i].argument->pointers);
        for (size_t j = 0; bytes_in(fixed) && j < set->rows.count; j++)
            if ((set->rows.items[j].described->flags & SPAR_WRITE) && bytes_overlap(fixed, set->rows.items[j].range))
                return true;
    }
    return false;
}

bool rows_gather(struct row_set *set, struct bindings *bindings, struct spar_fault *fault) {
    const struct spar_kernel *kernel = bindings->items[0].launch->loop->kernel;
    size_t count = 0;
    for (int64_t i = 0; i < kernel->rows_count; i++)
        count += count_rows(bindings, &kernel->rows[i]);
    if (!(set->places = calloc(count + 1, sizeof *set->places)) ||
        !(set->uses = calloc(bindings->count + count, sizeof *set->uses)))
        return fault_out_of_memory(fault);
    int64_t *places = set->places;
    for (const struct spar_rows *rows = kernel->rows; rows < kernel->rows + kernel->rows_count; rows++) {
        gather(set, bindings, rows, places);
        places += count_rows(bindings, rows);
    }
    if (set->rows.count > 0)
        qsort(set->rows.items, set->rows.count, sizeof *set->rows.items, by_address);
    bindings->uses = memcpy(set->uses, bindings->uses, bindings->count * sizeof *set->uses);
    for (size_t i = 0; i < set->rows.count; i++) {
        const struct row *row = &set->rows.items[i];
        struct memory_use *use = &bindings->uses[bindings->use_count++];
        if (row->described->flags & SPAR_WRITE)
            use->written = row->range;
        else
            use->read = row->range;
    }
    if (!changes_what_is_fixed(set, bindings))
        return true;
    snprintf(fault->text, sizeof fault->text, "a row that it writes holds a value that all its iterations read");
    return false;
}

bool rows_place(struct row_set *set, struct bindings *bindings, struct spar_fault *fault) {
    if (set->rows.count == 0)
        return true;
    struct byte_range *ranges = malloc(set->rows.count * sizeof *ranges);
    if (!ranges)
        return fault_out_of_memory(fault);
    for (size_t i = 0; i < set->rows.count; i++)
        ranges[i] = set->rows.items[i].range;
    bool placed = table_place_together(bindings->table, ranges, set->rows.count, fault);
    free(ranges);
    for (size_t i = 0; placed && i < set->rows.count; i++) {
        const struct row *row = &set->rows.items[i];
        const struct region *region = table_region(bindings->table, row->range);
        *row->place = (int64_t)(row->range.begin - region->origin);
        bindings->items[row->described->argument].buffer = region->buffer;
    }
    return placed;
}

int64_t rows_argument(const struct row_set *set, const struct bindings *bindings, size_t number) {
    return number < bindings->count ? (int64_t)number : set->rows.items[number - bindings->count].described->argument;
}

void rows_release(struct row_set *set) {
    free(set->rows.items);
    free(set->places);
    free(set->uses);
}
