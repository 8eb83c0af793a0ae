#include "loop/row-bindings.h"

#include <stdlib.h>
#include <string.h>

#include "core/fatal.h"

const char *rows_gather(struct row_set *set, struct bindings *bindings) {
    const struct found_rows *found = set->found = find_rows(bindings->table, bindings->items[0].launch);
    if (found->trouble)
        return found->trouble;
    if (!(set->uses = calloc(bindings->count + found->count, sizeof *set->uses)))
        return "memory is short";
    bindings->uses = memcpy(set->uses, bindings->uses, bindings->count * sizeof *set->uses);
    bindings->rows_overlap = found->overlap;
    for (const struct row *row = found->rows; row < found->rows + found->count; row++) {
        bool is_written = row->described->flags & SPAR_WRITE;
        struct memory_use *use = &bindings->uses[bindings->use_count++];
        *(is_written ? &use->written : &use->read) = row->range;
        use->spares_memos = found->written_at == bindings->table->memos.additions;
        for (const struct binding *other = bindings->items; other < bindings->items + bindings->count; other++) {
            bindings->rows_overlap |= bytes_overlap(row->range, is_written ? other->reach : other->written);
            if (is_written && bytes_overlap(row->range, other->argument->fetched))
                return "a row that it writes holds a value that all its iterations read";
        }
    }
    return NULL;
}

static bool send_places(struct row_set *set, struct bindings *bindings, struct device_buffer *buffer,
                        struct spar_fault *fault) {
    const struct spar_kernel *kernel = bindings->items[0].launch->loop->kernel;
    for (int64_t i = 0; i < kernel->rows_count; i++)
        bindings->items[kernel->rows[i].argument].buffer = buffer;
    struct binding *table = &bindings->items[kernel->rows->places];
    size_t size = set->places.count * sizeof *set->places.items;
    if (!(table->buffer = command_queue_take_buffer(&bindings->table->commands, size, fault)))
        return false;
    struct segment segment = {.host = (unsigned char *)set->places.items, .buffer = table->buffer, .size = size};
    return upload_segments(&bindings->table->commands, &segment, 1, fault);
}

bool rows_place(struct row_set *set, struct bindings *bindings, struct spar_fault *fault) {
    if (!set->found)
        return true;
    range_list ranges = {0};
    for (size_t i = 0; i < set->found->count; i++)
        LIST_APPEND(&ranges, set->found->rows[i].range);
    bool is_placed = table_place_together(bindings->table, ranges.items, ranges.count, fault);
    const struct region *region = NULL;
    set->places.count = 0;
    LIST_APPEND(&set->places, 0);
    for (size_t i = 0; is_placed && i < ranges.count; i++) {
        if (region && ranges.items[i].begin < region->range.end)
            continue;
        region = table_region(bindings->table, ranges.items[i]);
        set->places.items[0]++;
        LIST_APPEND(&set->places, region->range.begin);
        LIST_APPEND(&set->places, region->origin);
    }
    free(ranges.items);
    LIST_APPEND(&set->places, UINT64_MAX);
    LIST_APPEND(&set->places, 0);
    return is_placed && send_places(set, bindings, region ? region->buffer : NULL, fault);
}

int64_t rows_argument(const struct row_set *set, const struct bindings *bindings, size_t number) {
    return number < bindings->count ? (int64_t)number : set->found->rows[number - bindings->count].described->argument;
}

void rows_release(struct row_set *set) {
    free(set->places.items);
    free(set->uses);
}
