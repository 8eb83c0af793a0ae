#include "memory/table.h"

#include <assert.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "core/fatal.h"
#include "core/map.h"
#include "core/sizes.h"
#include "memory/coherence.h"
#include "memory/driver-state.h"

enum {
    KEPT_ALIGNMENT = 8, /* a copy keeps its host address modulo this, and so every alignment that a kernel assumes */
    LINE = 128          /* of a device's cache: malloc's arrays straddle them, and their copies need not */
};

enum { LARGEST_ROW = 256 << 10, MOST_ROWS = 4096 };

_Thread_local struct copy_table *own_table;
static pthread_key_t exit_key;

static void close_table(void *data) {
    struct copy_table *table = data;
    if (table != own_table)
        return;
    struct thread_state state;
    enter_driver(&state);
    host_takes(table, ALL_MEMORY, SPAR_HOST_DISCARDS); /* only a cancelled thread has any left */
    command_queue_close(&table->commands);
    leave_driver(&state);
    free(table->regions.items);
    free(table->segments.items);
    release_memos(&table->memos);
    free(table);
    own_table = NULL;
}

/* A forked child has none of the driver's threads, and must not call it.  */
static void forget_table(void) {
    own_table = NULL;
}

__attribute__((constructor)) static void watch_threads(void) {
    if (pthread_key_create(&exit_key, close_table) != 0 || pthread_atfork(NULL, NULL, forget_table) != 0)
        fatal("out of memory");
}

struct copy_table *table_open(const struct spar_device_ops *device, struct spar_fault *fault) {
    if (own_table)
        return own_table;
    struct copy_table *table = calloc(1, sizeof *table);
    if (!table || pthread_setspecific(exit_key, table) != 0)
        fault_out_of_memory(fault);
    else if (command_queue_open(&table->commands, device, fault))
        return own_table = table;
    pthread_setspecific(exit_key, NULL);
    free(table);
    return NULL;
}

size_t table_first_after(const struct copy_table *table, uintptr_t address) {
    size_t low = 0, high = table->regions.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (table->regions.items[middle].range.end > address)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

static void leave_buffer(struct copy_table *table, struct device_buffer *buffer) {
    assert(buffer->users > 0);
    if (--buffer->users == 0)
        command_queue_retire_buffer(&table->commands, buffer);
}

static void destroy_region(struct copy_table *table, struct region *region) {
    leave_buffer(table, region->buffer);
    free(region->states.items);
}

void table_prune(struct copy_table *table, struct byte_range range) {
    size_t first = table_first_after(table, range.begin), kept = first, end = first;
    for (; end < table->regions.count && table->regions.items[end].range.begin < range.end; end++) {
        struct region *region = &table->regions.items[end];
        if (region->states.count > 0)
            table->regions.items[kept++] = *region;
        else
            destroy_region(table, region);
    }
    LIST_SPLICE(&table->regions, kept, end - kept, 0);
    if (table->regions.count == 0) /* the guards may stop */
        outdate_memos(&table->memos, ALL_MEMORY, true);
}

/* Gives TO, which covers it, what FROM holds.  */
static bool copy_region(struct copy_table *table, struct region *to, const struct region *from,
                        struct spar_fault *fault) {
    if (from->states.count == 0)
        return true;
    struct command_queue *commands = &table->commands;
    uintptr_t begin = from->states.items[0].range.begin, end = from->states.items[from->states.count - 1].range.end;
    if (!commands->device->queue_copy(commands->queue, to->buffer->handle, begin - to->origin, from->buffer->handle,
                                      begin - from->origin, end - begin, fault))
        return false;
    command_queue_will_use(commands, to->buffer);
    command_queue_will_use(commands, from->buffer);
    command_queue_count_command(commands);
    for (size_t i = 0; i < from->states.count; i++) {
        struct stretch stretch = from->states.items[i];
        states_change(&to->states, stretch.range, ANY_STATE, stretch.state);
        if (!(stretch.state & (ON_BOTH_SEEN | CHANGED_IN_PART)))
            continue;
        if (!buffer_add_snapshot(to->buffer, fault))
            return false;
        memcpy(to->buffer->snapshot + (stretch.range.begin - to->origin),
               from->buffer->snapshot + (stretch.range.begin - from->origin), bytes_in(stretch.range));
    }
    return true;
}

/* The regions from the returned index up to *END overlap RANGE.  */
static size_t find_overlapping(const struct copy_table *table, struct byte_range range, size_t *end) {
    size_t first = table_first_after(table, range.begin);
    for (*end = first; *end < table->regions.count && table->regions.items[*end].range.begin < range.end;)
        ++*end;
    return first;
}

static struct byte_range with_overlapping(const struct copy_table *table, struct byte_range range) {
    size_t end, first = find_overlapping(table, range, &end);
    if (first == end)
        return range;
    return bytes_hull(range, bytes_hull(table->regions.items[first].range, table->regions.items[end - 1].range));
}

static struct byte_range shifted(struct byte_range range, uintptr_t distance) {
    return (struct byte_range){range.begin + distance, range.end + distance};
}

void table_relocate(struct copy_table *table, struct byte_range range, uintptr_t to) {
    uintptr_t distance = to - range.begin;
    size_t end, first = find_overlapping(table, shifted(range, distance), &end);
    if (first != end || !bytes_within(with_overlapping(table, range), range))
        return;
    for (;;) {
        first = find_overlapping(table, range, &end);
        if (first == end)
            return;
        struct region region = table->regions.items[first];
        LIST_SPLICE(&table->regions, first, 1, 0);
        region.range = shifted(region.range, distance);
        region.origin += distance;
        LIST_EACH (stretch, &region.states)
            stretch->range = shifted(stretch->range, distance);
        size_t place = table_first_after(table, region.range.begin);
        LIST_SPLICE(&table->regions, place, 0, 1);
        table->regions.items[place] = region;
    }
}

/* Puts MERGED, whose buffer has counted it, in the place of the regions that it covers.  */
static bool absorb(struct copy_table *table, struct region merged, struct spar_fault *fault) {
    size_t end, first = find_overlapping(table, merged.range, &end);
    for (size_t i = first; i < end; i++)
        if (!copy_region(table, &merged, &table->regions.items[i], fault)) {
            destroy_region(table, &merged);
            return false;
        }
    for (size_t i = first; i < end; i++)
        destroy_region(table, &table->regions.items[i]);
    LIST_SPLICE(&table->regions, first, end - first, 1);
    table->regions.items[first] = merged;
    return true;
}

/* The last address up to ADDRESS that is a whole number of lines from START.  */
static uintptr_t line_start(uintptr_t address, uintptr_t start) {
    return address - (address - (start - start % KEPT_ALIGNMENT)) % LINE;
}

/* What has grown once may grow again, as when each kernel takes the next row, so it gets room to spare.  An
   array whose first rows are skipped still starts its buffer.  */
static struct byte_range with_room(struct byte_range range, const struct region *old, uintptr_t array) {
    if (!old && array < range.begin && range.begin - array <= bytes_in(range) / 8)
        range.begin = array;
    size_t spare = old ? bytes_in(old->range) / 2 : 0;
    if (old && range.begin < old->range.begin && range.begin > spare + LINE)
        range.begin -= spare;
    if (old && range.end > old->range.end)
        range.end += spare;
    return (struct byte_range){line_start(range.begin, old ? old->origin : array), range.end};
}

/* Kernels that take one row after another would otherwise get a buffer each.  */
static struct byte_range with_close_neighbour(const struct copy_table *table, struct byte_range range, size_t next) {
    for (size_t i = next > 0 ? next - 1 : 0; bytes_in(range) <= LARGEST_ROW && i <= next && i < table->regions.count;
         i++) {
        const struct region *region = &table->regions.items[i];
        struct byte_range both = bytes_hull(range, region->range);
        if (region->fills_buffer && bytes_in(both) - bytes_in(region->range) <= bytes_in(range) + LARGEST_GAP &&
            bytes_in(region->range) <= MOST_ROWS * (bytes_in(both) - bytes_in(region->range)))
            return both;
    }
    return range;
}

bool table_place(struct copy_table *table, struct byte_range range, uintptr_t array, struct spar_fault *fault) {
    assert(bytes_in(range) > 0);
    size_t end, first = find_overlapping(table, range, &end);
    if (first == end)
        first = find_overlapping(table, range = with_close_neighbour(table, range, first), &end);
    struct region *old = first < end ? &table->regions.items[first] : NULL;
    if (old && bytes_within(range, old->range))
        return true;
    range = with_overlapping(table, range);
    if (end == first + 1 && old->fills_buffer &&
        bytes_within(range, (struct byte_range){old->origin, old->origin + old->buffer->size})) {
        old->range = range;
        return true;
    }
    struct byte_range room = with_room(range, old, array);
    struct device_buffer *buffer = command_queue_take_buffer(&table->commands, bytes_in(room), fault);
    if (!buffer)
        return false;
    buffer->users++;
    return absorb(table, (struct region){.range = range, .origin = room.begin, .buffer = buffer, .fills_buffer = true},
                  fault);
}

static bool are_together(const struct copy_table *table, const struct byte_range *ranges, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (table_first_after(table, ranges[i].begin) == table->regions.count)
            return false;
        const struct region *region = table_region(table, ranges[i]);
        if (!bytes_within(ranges[i], region->range) || region->buffer != table_region(table, ranges[0])->buffer)
            return false;
    }
    return true;
}

/* The rows of other tables tend to lie next to these, and would each make them all move again.  */
static struct byte_range with_free_margins(const struct copy_table *table, struct byte_range range) {
    size_t end, first = find_overlapping(table, range, &end), margin = bytes_in(range) / 6;
    uintptr_t lowest = first > 0 ? table->regions.items[first - 1].range.end : LINE;
    uintptr_t highest = end < table->regions.count ? table->regions.items[end].range.begin : UINTPTR_MAX;
    return (struct byte_range){range.begin - smaller(margin, range.begin - lowest),
                               range.end + smaller(margin, highest - range.end)};
}

/* Regions that share a buffer stay together, or two kernels would move a region that both use back and forth.  */
static range_list list_clusters(const struct copy_table *table, const struct byte_range *ranges, size_t count) {
    range_list clusters = {0};
    struct map moved = {0};
    for (size_t i = 0; i < count; i++) {
        size_t end, first = find_overlapping(table, ranges[i], &end);
        LIST_APPEND(&clusters, ranges[i]);
        for (; first < end; first++)
            *map_at(&moved, (uintptr_t)table->regions.items[first].buffer, 0) = true;
    }
    LIST_EACH (region, &table->regions)
        if (map_get(&moved, (uintptr_t)region->buffer, 0))
            LIST_APPEND(&clusters, region->range);
    map_release(&moved);
    ranges_sort(&clusters, LARGEST_GAP);
    LIST_EACH (cluster, &clusters)
        *cluster = with_free_margins(table, with_overlapping(table, *cluster));
    ranges_sort(&clusters, 0);
    return clusters;
}

bool table_place_together(struct copy_table *table, const struct byte_range *ranges, size_t count,
                          struct spar_fault *fault) {
    if (are_together(table, ranges, count))
        return true;
    range_list clusters = list_clusters(table, ranges, count);
    size_t size = 0;
    for (size_t i = 0; i < clusters.count; i++)
        size += bytes_in(clusters.items[i]) + 2 * LINE;
    struct device_buffer *buffer = command_queue_take_buffer(&table->commands, size, fault);
    bool placed = buffer != NULL;
    if (buffer)
        buffer->users++;
    for (size_t i = 0, offset = 0; placed && i < clusters.count; i++) {
        uintptr_t begin = clusters.items[i].begin;
        struct region merged = {
            .range = clusters.items[i], .origin = line_start(begin, begin) - offset, .buffer = buffer};
        offset = line_start(merged.range.end - merged.origin, 0) + LINE;
        buffer->users++;
        placed = absorb(table, merged, fault);
    }
    if (buffer)
        leave_buffer(table, buffer);
    free(clusters.items);
    return placed;
}
