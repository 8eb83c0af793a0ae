/* memset and memcpy of data that is on the device.  Their target is there already, and so is an object that guards watch.  */
#include "memory/coherence.h"
#include "memory/driver-state.h"
#include "memory/mappings.h"
#include "memory/remote.h"

static size_t bytes_on_device(const struct copy_table *table, struct byte_range range) {
    size_t bytes = 0;
    for (size_t i = table_first_after(table, range.begin);
         i < table->regions.count && table->regions.items[i].range.begin < range.end; i++)
        EACH_STRETCH (found, &table->regions.items[i].states, range, ON_DEVICE)
            bytes += bytes_in(found.range);
    return bytes;
}

static bool is_mostly_on_device(uintptr_t start, size_t size) {
    struct byte_range range = {start, start + size};
    return table_is_in_use(own_table) && !own_remote_copies && size >= SPAR_SMALLEST_BULK && range.end > start &&
           bytes_on_device(own_table, range) >= size / 2 && !mappings_next(&range, &(struct mapping){0});
}

static bool queue_work(struct copy_table *table, const struct memory_use *use, int byte, struct spar_fault *fault) {
    struct command_queue *commands = &table->commands;
    const struct region *to = table_region(table, use->written);
    size_t offset = use->written.begin - to->origin, size = bytes_in(use->written);
    command_queue_will_use(commands, to->buffer);
    if (!bytes_in(use->read))
        return commands->device->queue_fill(commands->queue, to->buffer->handle, offset, byte, size, fault);
    const struct region *from = table_region(table, use->read);
    command_queue_will_use(commands, from->buffer);
    return commands->device->queue_copy(commands->queue, to->buffer->handle, offset, from->buffer->handle,
                                        use->read.begin - from->origin, size, fault);
}

/* Whatever fails here, the host can still do the work.  */
static bool write_on_device(struct byte_range target, struct byte_range source, int byte) {
    struct copy_table *table = own_table;
    struct memory_use use = {.read = source, .written = target, .filled = target};
    struct thread_state state;
    struct spar_fault fault;
    enter_driver(&state);
    bool is_queued = table_place(table, target, target.begin, &fault) &&
                     (!bytes_in(source) || table_place(table, source, source.begin, &fault)) &&
                     device_takes(table, &use, 1, &fault) && queue_work(table, &use, byte, &fault);
    command_queue_count_command(&table->commands);
    if (is_queued)
        device_changes(table, &use, 1);
    leave_driver(&state);
    return is_queued;
}

size_t spar_host_fills(uintptr_t target, size_t size, int byte) {
    if (is_mostly_on_device(target, size) &&
        write_on_device((struct byte_range){target, target + size}, (struct byte_range){0, 0}, byte))
        return 0;
    spar_host_access(target, size, SPAR_HOST_DISCARDS);
    return size;
}

size_t spar_host_copies(uintptr_t target, size_t size, uintptr_t source) {
    struct byte_range to = {target, target + size}, from = {source, source + size};
    if (is_mostly_on_device(target, size) && is_mostly_on_device(source, size) && !bytes_overlap(to, from) &&
        write_on_device(to, from, 0))
        return 0;
    spar_host_access(source, size, SPAR_HOST_READS);
    spar_host_access(target, size, SPAR_HOST_DISCARDS);
    return size;
}
