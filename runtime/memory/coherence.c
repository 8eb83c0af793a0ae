#include "memory/coherence.h"

#include "memory/traffic.h"

static void tally_segments(const struct copy_table *table, enum movement kind) {
    size_t bytes = 0;
    for (size_t i = 0; is_observed && i < table->segments.count; i++)
        bytes += table->segments.items[i].size;
    if (bytes)
        tally_movement(table->place, kind, bytes);
}

static void tally_drops(const struct copy_table *table, const struct region *region, struct byte_range range) {
    EACH_STRETCH (found, &region->states, range, ON_DEVICE)
        tally_movement(table->place, DROPS, bytes_in(found.range));
}

static struct segment segment_of(const struct copy_table *table, const struct region *region, struct byte_range range) {
    struct segment segment = {.host = (unsigned char *)range.begin,
                              .buffer = region->buffer,
                              .offset = range.begin - region->origin,
                              .size = bytes_in(range)};
    if (table->segments.count == 0)
        return segment;
    const struct segment *last = &table->segments.items[table->segments.count - 1];
    struct byte_range gap = {(uintptr_t)last->host + last->size, range.begin};
    segment.follows =
        (uintptr_t)last->host >= region->range.begin && gap.begin <= gap.end && bytes_in(gap) <= LARGEST_GAP;
    return segment;
}

/* Lists the bytes of RANGE that are in one of the states FROM for upload, and gives them the state TO.  */
static bool list_uploads(struct copy_table *table, struct byte_range range, unsigned from, enum byte_state to,
                         struct spar_fault *fault) {
    if (range.begin >= range.end)
        return true;
    struct region *region = table_region(table, range);
    for (struct stretch found; states_next(&region->states, &range, from, &found);) {
        struct segment segment = segment_of(table, region, found.range);
        segment.has_snapshot = to == ON_BOTH_SEEN;
        if (segment.has_snapshot && !buffer_add_snapshot(region->buffer, fault))
            return false;
        LIST_APPEND(&table->segments, segment);
        states_change(&region->states, found.range, from, to);
    }
    return true;
}

/* An upload fills a gap with anything, so the device must hold nothing there.  */
static void spare_gaps_in_use(struct copy_table *table) {
    for (size_t i = 1; i < table->segments.count; i++) {
        struct segment *segment = &table->segments.items[i];
        struct byte_range gap = {(uintptr_t)segment[-1].host + segment[-1].size, (uintptr_t)segment->host};
        if (segment->follows && states_any(&table_region(table, gap)->states, gap, ON_DEVICE))
            segment->follows = false;
    }
}

/* A snapshot must be of the very bytes that the device has, so what it had without one goes again.  */
static bool list_unfilled(struct copy_table *table, const struct memory_use *use, struct spar_fault *fault) {
    struct byte_range filled =
        bytes_in(use->filled) ? use->filled : (struct byte_range){use->written.end, use->written.end};
    return list_uploads(table, (struct byte_range){use->written.begin, filled.begin}, ON_HOST | ON_BOTH, ON_BOTH_SEEN,
                        fault) &&
           list_uploads(table, (struct byte_range){filled.end, use->written.end}, ON_HOST | ON_BOTH, ON_BOTH_SEEN,
                        fault);
}

bool device_takes(struct copy_table *table, const struct memory_use *uses, size_t count, struct spar_fault *fault) {
    bool good = true;
    table->segments.count = 0;
    for (size_t i = 0; good && i < count; i++)
        good = list_unfilled(table, &uses[i], fault);
    for (size_t i = 0; good && i < count; i++)
        good = list_uploads(table, uses[i].read, ON_HOST, ON_BOTH, fault);
    spare_gaps_in_use(table);
    tally_segments(table, SENDS);
    if (good && upload_segments(&table->commands, table->segments.items, table->segments.count, fault))
        return true;
    for (size_t i = 0; i < table->segments.count; i++) {
        uintptr_t begin = (uintptr_t)table->segments.items[i].host;
        struct byte_range range = {begin, begin + table->segments.items[i].size};
        states_change(&table_region(table, range)->states, range, ANY_STATE, ON_HOST);
    }
    return false;
}

void device_changes(struct copy_table *table, const struct memory_use *uses, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (!bytes_in(uses[i].written))
            continue;
        state_map *states = &table_region(table, uses[i].written)->states;
        if (!uses[i].spares_memos)
            outdate_memos(&table->memos, uses[i].written, false);
        states_change(states, uses[i].filled, ANY_STATE, CHANGED);
        states_change(states, uses[i].written, ON_BOTH_SEEN, CHANGED_IN_PART);
    }
    table->host_accesses = table->host_misses = 0;
    table->kernels++;
}

static void list_downloads(struct copy_table *table, const struct region *region, struct byte_range range,
                           enum spar_host_use use) {
    for (struct stretch found; states_next(&region->states, &range, NEWER_ON_DEVICE, &found);) {
        struct segment segment = segment_of(table, region, found.range);
        segment.has_snapshot = found.state == CHANGED_IN_PART;
        segment.keeps_snapshot = segment.has_snapshot && use == SPAR_HOST_READS;
        LIST_APPEND(&table->segments, segment);
    }
}

void host_takes(struct copy_table *table, struct byte_range range, enum spar_host_use use) {
    table->segments.count = 0;
    for (size_t i = table_first_after(table, range.begin);
         i < table->regions.count && table->regions.items[i].range.begin < range.end; i++) {
        struct region *region = &table->regions.items[i];
        struct byte_range part = bytes_common(range, region->range);
        if (use != SPAR_HOST_DISCARDS)
            list_downloads(table, region, part, use);
        if (use == SPAR_HOST_WRITES && is_observed)
            tally_drops(table, region, part);
        if (use != SPAR_HOST_READS) {
            states_change(&region->states, part, ANY_STATE, ON_HOST);
        } else {
            states_change(&region->states, part, CHANGED, ON_BOTH);
            states_change(&region->states, part, CHANGED_IN_PART, ON_BOTH_SEEN);
        }
    }
    tally_segments(table, BRINGS_BACK);
    struct spar_fault fault;
    if (!download_segments(&table->commands, table->segments.items, table->segments.count, &fault))
        report_lost_data(&fault);
    if (use == SPAR_HOST_READS)
        return;
    outdate_memos(&table->memos, range, true);
    table_prune(table, range);
}

void device_peek(struct copy_table *table, struct byte_range range, void *to) {
    const struct region *region = table_region(table, range);
    struct segment segment = {
        .host = to, .buffer = region->buffer, .offset = range.begin - region->origin, .size = bytes_in(range)};
    struct spar_fault fault;
    if (!download_segments(&table->commands, &segment, 1, &fault))
        report_lost_data(&fault);
}
