/* The calls of spar/abi-host.h.  */

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "core/sizes.h"
#include "memory/allocator.h"
#include "memory/coherence.h"
#include "memory/driver-state.h"
#include "memory/mapped-data.h"
#include "memory/remote.h"
#include "memory/traffic.h"

enum {
    /* A host that misses again and again is walking through an array, so each miss takes more with it.  */
    EXACT_MISSES = 2,
    /* Scattered misses stay exact until they have cost about as much as moving the whole array.  */
    FEWEST_SCATTERED_MISSES = 32,
    BYTES_PER_MISS = 128 << 10,
    FIRST_MARGIN = 64,
    NEAR_MISS_SHIFT = 3,
    LARGEST_MARGIN_SHIFT = 22,
    /* Once the calls since the last kernel have cost what moving all the data would, it is moved, and they stop.  */
    CALLS_PER_TRANSFER = 20000,
    BYTES_PER_CALL = 32,
    LARGEST_REMOTE_MARGIN_SHIFT = 12, /* rank 0 may have no room for the rest */
    STRING_STEP = 256
};

_Thread_local struct remote_copies *own_remote_copies;

static struct copy_table *table_in_use(void) {
    return table_is_in_use(own_table) ? own_table : NULL;
}

/* A host that is this busy would spend more on searching the memos than they save.  */
static void note_host_use(struct byte_range range, enum spar_host_use use) {
    if (use != SPAR_HOST_READS && own_table && own_table->memos.valid)
        outdate_memos(&own_table->memos, own_table->host_accesses < CALLS_PER_TRANSFER ? range : ALL_MEMORY, true);
}

static void take(struct copy_table *table, struct byte_range range, enum spar_host_use use) {
    struct thread_state state;
    enter_driver(&state);
    host_takes(table, range, use);
    if (range.end == ALL_MEMORY.end)
        command_queue_finish(&table->commands); /* the program may be about to end */
    leave_driver(&state);
}

static bool is_asked_too_often(struct copy_table *table) {
    if (++table->host_accesses % CALLS_PER_TRANSFER != 0)
        return false;
    size_t bytes = 0;
    for (size_t i = 0; i < table->regions.count; i++)
        bytes += bytes_in(table->regions.items[i].range);
    return table->host_accesses > bytes / BYTES_PER_CALL;
}

/* The first region in which the host cannot simply go ahead.  */
static struct region *find_miss(const struct copy_table *table, struct byte_range range, enum spar_host_use use) {
    for (size_t i = table_first_after(table, range.begin);
         i < table->regions.count && table->regions.items[i].range.begin < range.end; i++)
        if (states_any(&table->regions.items[i].states, range, use == SPAR_HOST_READS ? NEWER_ON_DEVICE : ON_DEVICE))
            return &table->regions.items[i];
    return NULL;
}

void take_from_device(struct byte_range range, enum spar_host_use use) {
    struct copy_table *table = table_in_use();
    note_host_use(range, use);
    if (table && find_miss(table, range, use))
        take(table, range, use);
}

static bool is_missed_on_ranks(struct byte_range range, enum spar_host_use use) {
    return own_remote_copies &&
           states_any(&own_remote_copies->states, range, use == SPAR_HOST_READS ? CHANGED : ON_DEVICE);
}

void take_from_ranks(struct byte_range range, enum spar_host_use use) {
    if (is_missed_on_ranks(range, use))
        own_remote_copies->take(range, use);
}

static struct byte_range with_margin(struct byte_range range, size_t shift) {
    size_t margin = (size_t)FIRST_MARGIN << shift;
    return (struct byte_range){range.begin > margin ? range.begin - margin : 1, range.end + margin};
}

static enum spar_host_use use_of_margin(enum spar_host_use use) {
    return use == SPAR_HOST_READS ? SPAR_HOST_READS : SPAR_HOST_WRITES;
}

static void access_on_ranks(struct byte_range range, enum spar_host_use use) {
    if (!is_missed_on_ranks(range, use))
        return;
    size_t misses = bytes_in(range) < LARGEST_GAP ? ++own_remote_copies->misses : 0;
    if (misses <= EXACT_MISSES)
        own_remote_copies->take(range, use);
    else
        own_remote_copies->take(with_margin(range, smaller(misses, LARGEST_REMOTE_MARGIN_SHIFT)), use_of_margin(use));
}

/* Returns the margin's logarithm, or 0 for none.  */
static size_t count_miss(struct copy_table *table, struct region *region, struct byte_range range) {
    bool is_near = region->kernels == table->kernels &&
                   bytes_overlap(range, with_margin(region->last_miss, region->near_misses + 1));
    size_t growth = region->near_misses < EXACT_MISSES ? 1 : NEAR_MISS_SHIFT;
    region->near_misses = is_near ? smaller(region->near_misses + growth, LARGEST_MARGIN_SHIFT) : 0;
    region->last_miss = range;
    region->kernels = table->kernels;
    table->host_misses++;
    size_t shift = region->near_misses >= EXACT_MISSES ? region->near_misses : 0;
    size_t exact = larger(FEWEST_SCATTERED_MISSES, bytes_in(region->range) / BYTES_PER_MISS);
    return table->host_misses > exact ? smaller(larger(shift, table->host_misses - exact), LARGEST_MARGIN_SHIFT)
                                      : shift;
}

static void access_on_device(struct copy_table *table, struct byte_range range, enum spar_host_use use) {
    note_host_use(range, use);
    struct region *missed = find_miss(table, range, use);
    if (!missed) {
        if (is_asked_too_often(table))
            take(table, ALL_MEMORY, SPAR_HOST_WRITES);
        return;
    }
    bool is_scattered = bytes_in(range) < LARGEST_GAP && bytes_in(range) < bytes_in(missed->range) / 4;
    size_t shift = is_scattered ? count_miss(table, missed, range) : 0;
    if (shift) {
        struct byte_range wide = with_margin(range, shift);
        range = bytes_hull(range, bytes_common(wide, missed->range));
        use = use_of_margin(use);
    }
    take(table, range, use);
}

static int take_everything(void) {
    take_from_ranks(ALL_MEMORY, SPAR_HOST_WRITES);
    return spar_host_access_all(SPAR_HOST_WRITES);
}

int spar_host_access(uintptr_t address, size_t size, int use) {
    if (size > PTRDIFF_MAX || address + size < address)
        return take_everything();
    struct byte_range range = {address, address + size};
    if (size)
        access_on_ranks(range, use);
    if (size && table_in_use())
        access_on_device(own_table, range, use);
    return has_data_elsewhere();
}

int spar_host_access_all(int use) {
    if (own_remote_copies)
        own_remote_copies->take_unguarded(use);
    note_host_use(ALL_MEMORY, use);
    if (table_in_use())
        take(own_table, ALL_MEMORY, use);
    return has_data_elsewhere();
}

int spar_host_reads_string(uintptr_t string) {
    if (!string)
        return has_data_elsewhere();
    for (;; string += STRING_STEP) {
        if (!spar_host_access(string, STRING_STEP, SPAR_HOST_READS))
            return false;
        if (memchr((const void *)string, 0, STRING_STEP))
            return true;
    }
}

int spar_host_access_block(uintptr_t block, int use) {
    struct byte_range range;
    if (!has_data_elsewhere() || !block)
        return has_data_elsewhere();
    if (!find_block(block, &range))
        return take_everything();
    take_from_ranks(range, use);
    take_from_device(range, use);
    return has_data_elsewhere();
}

/* One with no descriptor, such as fmemopen's or fopencookie's, works on the program's memory.  */
static void prepare_for_stream(FILE *stream, bool is_input) {
    if (fileno(stream) < 0)
        take_everything();
    else if (table_in_use())
        forget_mapped_data(own_table, stream, is_input);
}

int spar_host_uses_stream(uintptr_t stream, int use) {
    int saved_errno = errno;
    if (stream) {
        prepare_for_stream((FILE *)stream, use == SPAR_HOST_READS);
    } else if (use == SPAR_HOST_READS) {
        prepare_for_stream(stdin, true);
    } else {
        prepare_for_stream(stdout, false);
        prepare_for_stream(stderr, false);
    }
    errno = saved_errno;
    return has_data_elsewhere();
}

void spar_host_is_at(const char *place) {
    if (is_observed && own_table)
        own_table->place = place;
}

int spar_host_waits(void) {
    if (own_remote_copies)
        own_remote_copies->wait();
    if (table_in_use()) {
        struct thread_state state;
        enter_driver(&state);
        command_queue_finish(&own_table->commands);
        leave_driver(&state);
    }
    return has_data_elsewhere();
}
