/* The hooks that twins call for their accesses, and the rule for a clash. */
#include <errno.h>
#include <malloc.h>
#include <string.h>
#include <sys/param.h>

#include "check/check.h"

/* atoi and its kin read only the start of what may be a whole file. */
enum { LONGEST_STRING_READ = 256 };

/* Before a longer access it pays to ask whether the memory is the item's own. */
enum { LONGEST_SHORTCUT = 32 };

struct access {
    cell site; /* as in a cell, with CELL_WRITES */
    bool is_steady, differs;
    bool also_reads; /* a write that is an update */
};

static inline struct access describe(const struct check *innermost, unsigned site, bool is_write, bool differs) {
    return (struct access){.site = innermost->first_site + (site & ~SPAR_SITE_IS_STEADY) + is_write,
                           .is_steady = site & SPAR_SITE_IS_STEADY,
                           .differs = differs};
}

static inline bool is_foreign(const struct check *check, cell earlier) {
    return earlier >= check->first && earlier < check->item;
}

static inline unsigned released_since(cell earlier) {
    return (earlier >> RELEASED_SHIFT) % (1 << OBJECT_BITS);
}

static inline bool is_in_ordered_part(const struct check *check, cell earlier) {
    return check->ordered_parts >> (earlier >> PART_SHIFT) % MOST_PARTS & 1;
}

/* Whether an access of another item could overlap what the current one does now. */
static inline bool may_overlap(const struct check *check, cell earlier, struct access access) {
    if (!is_foreign(check, earlier) || is_in_ordered_part(check, earlier))
        return false;
    return !(released_since(earlier) & check->acquired & ~(access.is_steady << LIBRARY_MEMORY));
}

static void log_granule(struct check *check, uintptr_t address, size_t size) {
    struct byte_span *last = check->log.count > check->sealed ? &check->log.items[check->log.count - 1] : NULL;
    if (last && last->address + last->size == address && address % PAGE_BYTES) {
        last->size += size;
        return;
    }
    int saved_errno = errno;
    LIST_APPEND(&check->log, (struct byte_span){.address = address, .size = size});
    errno = saved_errno;
}

static inline bool is_current(const struct check *check, cell earlier) {
    return (earlier ^ check->tag) >> RELEASED_SHIFT == 0;
}

static inline void set_cell(struct check *check, cell *place, uintptr_t address, size_t size, struct access access) {
    *place = check->tag | access.site;
    if (check->keeps_log)
        log_granule(check, address, size);
}

/* Of two reads that may overlap, the earlier is kept: the later one's item may go on to write. */
static inline void read_granule(struct check *check, const struct shadow_page *page, uintptr_t address,
                                struct access access) {
    size_t index = cell_index(page, address);
    cell written = page->writes[index], read = page->reads[index];
    if (may_overlap(check, written, access))
        report_clash(check, address, written, check->tag | access.site);
    if (!is_current(check, read) && (released_since(read) || !may_overlap(check, read, access)))
        set_cell(check, &page->reads[index], address, page->granule, access);
}

/* A store that changes nothing clashes with nothing.  The write that it repeats then counts as a read. */
static void write_granule(struct check *check, uintptr_t address, size_t size, struct access access) {
    const struct shadow_page *page = recent_page(check->shadow.recent, address);
    size_t index = cell_index(page, address);
    cell written = page->writes[index], read = page->reads[index];
    bool meets_write = may_overlap(check, written, access), meets_read = may_overlap(check, read, access);
    if (access.differs ? meets_write || meets_read : meets_write && access.also_reads)
        report_clash(check, address, meets_write ? written : read, check->tag | access.site);
    else if (meets_write && !meets_read)
        shadow_prepare(&check->shadow, address, size, false)->reads[index] = written;
    if (!is_current(check, written))
        set_cell(check, &page->writes[index], address, size, access);
}

static inline void write_granules(struct check *check, const struct shadow_page *page, uintptr_t address, size_t size,
                                  struct access access) {
    cell *written = page->writes + cell_index(page, address), newest = 0;
    const cell *read = page->reads + cell_index(page, address);
    size_t count = size >> page->shift;
    for (size_t i = 0; i < count; i++)
        newest = MAX(newest, MAX(written[i], read[i]));
    if (newest >= check->first || check->keeps_log) {
        for (size_t i = 0; i < count; i++)
            write_granule(check, address + (i << page->shift), page->granule, access);
        return;
    }
    cell value = check->tag | access.site;
    for (size_t i = 0; i < count; i++)
        written[i] = value;
}

/* Judges it as of its own iteration. */
static __attribute__((noinline)) void settle_slowly(struct check *check, const struct pending_store *store) {
    cell current = check->item;
    check->tag = check->item = store->value >> STAMP_SHIFT << STAMP_SHIFT;
    shadow_prepare(&check->shadow, store->address, store->size, true);
    write_granule(check, store->address, store->size,
                  (struct access){.site = store->value - check->item,
                                  .differs = store->how & SPAR_STORE_DIFFERS,
                                  .also_reads = store->how & SPAR_STORE_UPDATES});
    check->tag = check->item = current;
}

static inline void settle(struct check *check, const struct pending_store *store) {
    if (store->place && *store->place < check->first)
        *store->place = store->value;
    else if (store->place)
        settle_slowly(check, store);
}

void settle_pending_stores(struct check *check) {
    for (unsigned i = 0; check->has_pending && i < PENDING_STORES; i++) {
        struct pending_store *store = &check->pending[(check->oldest_pending + i) % PENDING_STORES];
        settle(check, store);
        store->place = NULL;
    }
    check->has_pending = false;
}

static inline void put_off(struct check *check, struct pending_store store) {
    __builtin_prefetch(store.place, true);
    struct pending_store *oldest = &check->pending[check->oldest_pending++ % PENDING_STORES];
    settle(check, oldest);
    *oldest = store;
    check->has_pending = true;
}

static size_t bytes_in_page(uintptr_t address, size_t size) {
    return MIN(size, PAGE_BYTES - address % PAGE_BYTES);
}

/* Whether some of the bytes differ from those that spar_check_will_write saw.  Unsaved ones do. */
static bool differs_from_saved(const struct check *innermost, uintptr_t address, size_t size) {
    size_t offset = address - (uintptr_t)innermost->saved_from;
    return offset >= innermost->saved.count || size > innermost->saved.count - offset ||
           memcmp((const void *)address, innermost->saved.items + offset, size) != 0;
}

static void follow_in_page(struct check *check, uintptr_t address, size_t size, struct access access,
                           const struct check *saver) {
    const struct shadow_page *page = shadow_prepare(&check->shadow, address, size, access.site & CELL_WRITES);
    for (uintptr_t end = address + size; address < end; address += page->granule) {
        if (saver)
            access.differs = differs_from_saved(saver, address, page->granule);
        if (access.site & CELL_WRITES)
            write_granule(check, address, page->granule, access);
        else
            read_granule(check, page, address, access);
    }
}

/* An access is one of each run around it too.  With a `saver`, its saved bytes say whether a write differs. */
static __attribute__((noinline)) void follow(uintptr_t address, size_t size, struct access access,
                                             const struct check *saver) {
    for (struct check *check = innermost_check; check && address && !is_own(check, address); check = check->outer)
        for (size_t done = 0, piece; done < size; done += piece) {
            piece = bytes_in_page(address + done, size - done);
            follow_in_page(check, address + done, piece, access, saver);
        }
}

/* An access to whole granules of a recent page, in one run, needs no preparation. */
static inline __attribute__((always_inline)) void check_access(uintptr_t address, size_t size, struct access access) {
    struct check *check = innermost_check;
    const struct shadow_page *page = recent_page(check->shortcuts, address);
    bool writes = access.site & CELL_WRITES;
    if (check->has_pending)
        settle_pending_stores(check);
    if (!has_address(page, address) || ((address | size) & (page->granule - 1)) ||
        size > bytes_in_page(address, size) || (writes ? page->writes : page->reads) == no_cells ||
        size > LONGEST_SHORTCUT)
        follow(address, size, access, NULL);
    else if (writes)
        write_granules(check, page, address, size, access);
    else
        for (uintptr_t end = address + size; address < end; address += page->granule)
            read_granule(check, page, address, access);
}

void spar_check_read(uintptr_t address, size_t size, unsigned site) {
    check_access(address, size, describe(innermost_check, site, false, false));
}

void spar_check_write(uintptr_t address, size_t size, unsigned site, unsigned how) {
    struct access access = describe(innermost_check, site, true, how & SPAR_STORE_DIFFERS);
    access.also_reads = how & SPAR_STORE_UPDATES;
    check_access(address, size, access);
}

/* The common cases of an access to one granule.  They set the speed of a checked run. */

static inline __attribute__((always_inline)) void read_one_granule(uintptr_t address, size_t size, unsigned site) {
    const struct check *check = innermost_check;
    const struct shadow_page *page = recent_page(check->shortcuts, address);
    size_t index = address % PAGE_BYTES / size;
    if (is_granule_of(page, address, size) &&
        (page->writes[index] < check->first || page->writes[index] >= check->item)) {
        cell read = page->reads[index];
        if (read >= check->first && !((read ^ check->tag) & check->read_mask))
            return;
        if (read < check->first && page->reads != no_cells && !check->keeps_log) {
            page->reads[index] = check->tag | describe(check, site, false, false).site;
            return;
        }
    }
    spar_check_read(address, size, site);
}

static inline __attribute__((always_inline)) void write_one_granule(uintptr_t address, size_t size, unsigned site,
                                                                    unsigned how) {
    struct check *check = innermost_check;
    const struct shadow_page *page = recent_page(check->shortcuts, address);
    size_t index = address % PAGE_BYTES / size;
    if (is_granule_of(page, address, size) && check->only_stores && page->writes != no_cells) {
        put_off(check, (struct pending_store){.place = &page->writes[index],
                                              .value = check->tag | describe(check, site, true, false).site,
                                              .address = address,
                                              .size = size,
                                              .how = how});
        return;
    }
    if (is_granule_of(page, address, size) && !is_foreign(check, page->reads[index])) {
        if (page->writes[index] < check->first && page->writes != no_cells && !check->keeps_log) {
            page->writes[index] = check->tag | describe(check, site, true, false).site;
            return;
        }
        if (is_current(check, page->writes[index]))
            return;
    }
    spar_check_write(address, size, site, how);
}

#define DEFINE_HOOKS(size)                                                                                             \
    void spar_check_read_##size(uintptr_t address, unsigned site) {                                                    \
        read_one_granule(address, size, site);                                                                         \
    }                                                                                                                  \
    void spar_check_write_##size(uintptr_t address, unsigned site, unsigned how) {                                     \
        write_one_granule(address, size, site, how);                                                                   \
    }

DEFINE_HOOKS(1)
DEFINE_HOOKS(2)
DEFINE_HOOKS(4)
DEFINE_HOOKS(8)

static size_t string_size(const char *string, size_t most) {
    return string ? MIN(strnlen(string, most) + 1, most) : 0;
}

void spar_check_read_string(const char *string, size_t size, unsigned site) {
    if (!is_own(innermost_check, (uintptr_t)string))
        spar_check_read((uintptr_t)string, string_size(string, MIN(size, LONGEST_STRING_READ)), site);
}

/* Whether the run has touched this byte in another item, which also shows that the byte exists. */
static bool is_touched(struct check *check, uintptr_t address) {
    for (; check; check = check->outer) {
        const struct shadow_page *page = shadow_find(&check->shadow, address);
        if (page && (is_foreign(check, page->writes[cell_index(page, address)]) ||
                     is_foreign(check, page->reads[cell_index(page, address)])))
            return true;
    }
    return false;
}

void spar_check_will_write(const void *address, size_t size, int is_whole) {
    struct check *check = innermost_check;
    settle_pending_stores(check);
    check->saved_from = address;
    check->saved.count = 0;
    if (!address || is_own(check, (uintptr_t)address))
        return;
    size_t count = is_whole ? size : 0;
    while (count < size && is_touched(check, (uintptr_t)address + count) && ((const char *)address)[count++]) {}
    if (count == 0)
        return;
    int saved_errno = errno;
    LIST_SPLICE(&check->saved, 0, 0, count);
    errno = saved_errno;
    memcpy(check->saved.items, address, count);
}

void spar_check_written(const void *address, size_t size, unsigned site) {
    struct check *check = innermost_check;
    follow((uintptr_t)address, size, describe(check, site, true, true), check);
    check->saved.count = 0;
}

void spar_check_written_string(const char *string, size_t size, unsigned site) {
    if (!is_own(innermost_check, (uintptr_t)string))
        spar_check_written(string, string_size(string, size), site);
}

void spar_check_forget(void *address, size_t size) {
    settle_pending_stores(innermost_check);
    for (struct check *check = innermost_check; check; check = check->outer)
        for (size_t done = 0, piece; done < size; done += piece) {
            piece = bytes_in_page((uintptr_t)address + done, size - done);
            shadow_forget(&check->shadow, (uintptr_t)address + done, piece);
        }
}

void spar_check_allocated(void *block) {
    if (block)
        spar_check_forget(block, malloc_usable_size(block));
}

static void free_in_page(struct check *check, uintptr_t address, size_t size, struct access access) {
    const struct shadow_page *page = shadow_find(&check->shadow, address);
    for (size_t done = 0; page && done < size; done += page->granule) {
        size_t index = cell_index(page, address + done);
        cell earlier = may_overlap(check, page->writes[index], access) ? page->writes[index] : page->reads[index];
        if (may_overlap(check, earlier, access))
            report_clash(check, address + done, earlier, check->tag | access.site);
    }
}

void spar_check_will_free(void *block, unsigned site) {
    settle_pending_stores(innermost_check);
    size_t size = block ? malloc_usable_size(block) : 0;
    struct access access = describe(innermost_check, site, true, true);
    for (struct check *check = innermost_check; check; check = check->outer)
        for (size_t done = 0, piece; done < size; done += piece) {
            piece = bytes_in_page((uintptr_t)block + done, size - done);
            free_in_page(check, (uintptr_t)block + done, piece, access);
        }
    spar_check_forget(block, size);
}

static unsigned bit_of_object(struct check *check, const void *object) {
    unsigned bit = 0;
    while (bit < check->object_count && check->objects[bit] != object)
        bit++;
    if (bit == check->object_count && bit < DISTINCT_OBJECTS)
        check->objects[check->object_count++] = object;
    return MIN(bit, DISTINCT_OBJECTS - 1);
}

static void mark_released(struct check *check, cell *access, unsigned bit) {
    if (*access >= check->item)
        *access |= (cell)1 << (RELEASED_SHIFT + bit);
}

/* What the item has done so far comes before whatever a later item does after acquiring the same object. */
static void release(struct check *check, unsigned bit) {
    for (size_t i = check->released[bit]; i < check->log.count; i++) {
        struct byte_span span = check->log.items[i];
        const struct shadow_page *page = shadow_find(&check->shadow, span.address);
        for (size_t done = 0; page && done < span.size; done += page->granule) {
            mark_released(check, &page->reads[cell_index(page, span.address + done)], bit);
            mark_released(check, &page->writes[cell_index(page, span.address + done)], bit);
        }
    }
    check->sealed = check->released[bit] = check->log.count;
}

static void synchronize(struct check *check, unsigned bit, bool acquires, bool releases) {
    check->acquired |= (unsigned)acquires << bit;
    if (releases)
        release(check, bit);
}

/* Without `shared`, nothing that the loop names is under a lock that the twins do not see. */
void spar_check_synchronize(const void *object, unsigned how) {
    for (struct check *check = innermost_check; check; check = check->outer) {
        if (how & (SPAR_ACQUIRES | SPAR_RELEASES))
            synchronize(check, bit_of_object(check, object), how & SPAR_ACQUIRES, how & SPAR_RELEASES);
        synchronize(check, LIBRARY_MEMORY, how & SPAR_TAKES_MEMORY, how & SPAR_GIVES_MEMORY);
        if ((how & SPAR_MAY_LOCK) && check->loop->twins->has_shared)
            synchronize(check, UNSEEN_LOCK, true, true);
    }
}
