#include "loop/retreat.h"

#include <stdlib.h>

static bool copy_ranges(const struct backup *backup, struct copy_table *table, bool restores,
                        struct spar_fault *fault) {
    struct command_queue *commands = &table->commands;
    size_t offset = 0;
    LIST_EACH (range, &backup->ranges) {
        const struct region *region = table_region(table, *range);
        struct spar_buffer *buffers[] = {backup->buffer->handle, region->buffer->handle};
        size_t offsets[] = {offset, range->begin - region->origin};
        if (!commands->device->queue_copy(commands->queue, buffers[restores], offsets[restores], buffers[!restores],
                                          offsets[!restores], bytes_in(*range), fault))
            return false;
        command_queue_will_use(commands, backup->buffer);
        command_queue_will_use(commands, region->buffer);
        command_queue_count_command(commands);
        offset += bytes_in(*range);
    }
    return true;
}

bool backup_take(struct backup *backup, const struct bindings *bindings, struct spar_fault *fault) {
    struct copy_table *table = bindings->table;
    backup_release(backup, table);
    size_t size = 0;
    for (const struct memory_use *use = bindings->uses; use < bindings->uses + bindings->use_count; use++) {
        if (!bytes_in(use->written))
            continue;
        EACH_STRETCH (found, &table_region(table, use->written)->states, use->written, NEWER_ON_DEVICE) {
            LIST_APPEND(&backup->ranges, found.range);
            size += bytes_in(found.range);
        }
    }
    return size == 0 || ((backup->buffer = command_queue_take_buffer(&table->commands, size, fault)) &&
                         copy_ranges(backup, table, false, fault));
}

bool retreat(struct backup *backup, const struct bindings *bindings) {
    struct copy_table *table = bindings->table;
    uintptr_t flag = (uintptr_t)bindings->items->launch->failures;
    uint32_t has_failed = 0;
    for (const struct binding *binding = bindings->items; binding < bindings->items + bindings->count; binding++)
        if (binding->described->source == SPAR_FROM_FAILURES && bytes_in(binding->reach))
            device_peek(table, (struct byte_range){flag, flag + sizeof has_failed}, &has_failed);
    if (!has_failed)
        return false;
    struct spar_fault fault;
    if (!copy_ranges(backup, table, true, &fault))
        report_lost_data(&fault);
    for (const struct memory_use *use = bindings->uses; use < bindings->uses + bindings->use_count; use++)
        if (bytes_in(use->written))
            states_change(&table_region(table, use->written)->states, use->written, ON_BOTH | ON_BOTH_SEEN, ON_HOST);
    return true;
}

void backup_release(struct backup *backup, struct copy_table *table) {
    if (backup->buffer)
        command_queue_retire_buffer(&table->commands, backup->buffer);
    free(backup->ranges.items);
    *backup = (struct backup){0};
}
