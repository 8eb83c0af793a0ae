/* The calls of spar/abi-host.h.  */
#include <dlfcn.h>
#include <malloc.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "core/libc.h"
#include "memory/coherence.h"
#include "memory/driver-state.h"

enum {
    /* A host that misses again and again is walking through an array, so each miss takes more with it.  */
    EXACT_MISSES = 2,
    FIRST_MARGIN = 64,
    LARGEST_MARGIN_SHIFT = 22,
    /* Once the calls since the last kernel have cost what moving all the data would, it is moved, and they stop.  */
    CALLS_PER_TRANSFER = 20000,
    BYTES_PER_CALL = 32,
    STRING_STEP = 256
};

static struct copy_table *table_in_use(void) { return table_is_in_use(own_table) ? own_table : NULL; }

static int take(struct copy_table *table, struct byte_range range, enum spar_host_use use) {
    struct thread_state state;
    enter_driver(&state);
    host_takes(table, range, use);
    if (range.end == ALL_MEMORY.end) lane_finish(&table->lane); /* the program may be about to end */
    leave_driver(&state);
    return table_is_in_use(table);
}

static bool is_asked_too_often(struct copy_table *table) {
    if (++table->host_accesses % CALLS_PER_TRANSFER != 0) return false;
    size_t bytes = 0;
    for (size_t i = 0; i < table->regions.count; i++) bytes += bytes_in(table->regions.items[i].range);
    return table->host_accesses > bytes / BYTES_PER_CALL;
}

/* The first region in which the host cannot simply go ahead.  */
static const struct region *find_miss(const struct copy_table *table, struct byte_range range, enum spar_host_use use) {
    for (size_t i = table_first_after(table, range.begin);
         i < table->regions.count && table->regions.items[i].range.begin < range.end; i++)
        if (states_any(&table->regions.items[i].states, range, use == SPAR_HOST_READS ? NEWER_ON_DEVICE : ON_DEVICE))
            return &table->regions.items[i];
    return NULL;
}

static struct byte_range with_margin(struct byte_range range, const struct region *region, size_t misses) {
    size_t margin = (size_t)FIRST_MARGIN << (misses < LARGEST_MARGIN_SHIFT ? misses : LARGEST_MARGIN_SHIFT);
    struct byte_range wide = {range.begin > margin ? range.begin - margin : 1, range.end + margin};
    return bytes_hull(range, bytes_common(wide, region->range));
}

int spar_host_access(uintptr_t address, size_t size, int use) {
    struct copy_table *table = table_in_use();
    if (!table) return false;
    if (size == 0) return true;
    if (size > PTRDIFF_MAX || address + size < address) return take(table, ALL_MEMORY, SPAR_HOST_WRITES);
    struct byte_range range = {address, address + size};
    const struct region *missed = find_miss(table, range, use);
    if (missed) {
        bool is_scattered = size < LARGEST_GAP && size < bytes_in(missed->range) / 4;
        if (!is_scattered || ++table->host_misses <= EXACT_MISSES) return take(table, range, use);
        return take(table, with_margin(range, missed, table->host_misses),
                    use == SPAR_HOST_READS ? SPAR_HOST_READS : SPAR_HOST_WRITES);
    }
    return !is_asked_too_often(table) || take(table, ALL_MEMORY, SPAR_HOST_WRITES);
}

int spar_host_access_all(int use) {
    struct copy_table *table = table_in_use();
    return table && take(table, ALL_MEMORY, use);
}

int spar_host_reads_string(uintptr_t string) {
    if (!string) return table_in_use() != NULL;
    for (;; string += STRING_STEP) {
        if (!spar_host_access(string, STRING_STEP, SPAR_HOST_READS)) return false;
        if (memchr((const void *)string, 0, STRING_STEP)) return true;
    }
}

static bool knows_block_sizes;

static const void *library_of(const void *address) {
    Dl_info found;
    return dladdr(address, &found) ? found.dli_fbase : NULL;
}

/* A program's own allocator need not define malloc_usable_size, and then the C library's would misread its blocks.  */
static void examine_allocator(void) {
    const void *frees = library_of(dlsym(RTLD_DEFAULT, "free"));
    if (frees == library_of(&knows_block_sizes)) frees = library_of(LIBC(free)); /* libspar's only passes blocks on */
    knows_block_sizes = frees && frees == library_of(dlsym(RTLD_DEFAULT, "malloc_usable_size"));
}

int spar_host_access_block(uintptr_t block, int use) {
    static pthread_once_t examined = PTHREAD_ONCE_INIT;
    struct copy_table *table = table_in_use();
    if (!table || !block) return table != NULL;
    pthread_once(&examined, examine_allocator);
    if (!knows_block_sizes) return take(table, ALL_MEMORY, SPAR_HOST_WRITES);
    struct byte_range range = {block, block + malloc_usable_size((void *)block)};
    return !find_miss(table, range, use) || take(table, range, use);
}

int spar_host_waits(void) {
    struct copy_table *table = table_in_use();
    if (!table) return false;
    struct thread_state state;
    enter_driver(&state);
    lane_finish(&table->lane);
    leave_driver(&state);
    return table_is_in_use(table);
}
