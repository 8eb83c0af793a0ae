#include "distribute/mirrors.h"

#include <stdlib.h>
#include <sys/mman.h>

#include "core/fatal.h"
#include "marshal/images.h"
#include "memory/remote.h"
#include "ranks/cluster.h"

enum { COMPARED_BYTES = 4096, MOVED_BYTES = 1 << 20 };

struct mirror {
    struct mirrored on_root;
    char *memory, *snapshot; /* the second is null until it is needed */
};

/* The images come first, and the others follow in order. */
static LIST_OF(struct mirror) mirrors;

static _Noreturn void report_damage(void) {
    message_is_damaged(&(struct message){.sender = cluster.members[0].label});
}

static char *reserve(size_t bytes) {
    /* cppcheck-suppress invalidFunctionArg ; an anonymous mapping takes -1 */
    void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED)
        fatal("rank %d has no room for %zu bytes of a distributed loop; raise its limit on memory", cluster.self.label,
              bytes);
    return memory;
}

void copy_differing(char *to, const char *from, size_t bytes) {
    for (size_t done = 0, step; done < bytes; done += step) {
        step = smaller(bytes - done, COMPARED_BYTES - (uintptr_t)(to + done) % COMPARED_BYTES);
        if (memcmp(to + done, from + done, step) != 0)
            memcpy(to + done, from + done, step);
    }
}

/* The old pages go as the new ones come, so that the rank never holds both. */
static void move_pages(char *to, char *from, size_t bytes) {
    for (size_t done = 0; done < bytes; done += MOVED_BYTES) {
        copy_differing(to + done, from + done, smaller(bytes - done, MOVED_BYTES));
        madvise(from + done, smaller(bytes - done, MOVED_BYTES), MADV_DONTNEED);
    }
}

static void retire(const struct mirror *old, struct mirror *successor) {
    size_t bytes = bytes_in(old->on_root.range);
    size_t offset = successor ? old->on_root.range.begin - successor->on_root.range.begin : 0;
    struct byte_range place = {(uintptr_t)old->memory, (uintptr_t)old->memory + bytes};
    if (successor && table_is_in_use(own_table)) {
        spar_host_waits();
        table_relocate(own_table, place, (uintptr_t)successor->memory + offset);
    }
    take_from_device(place, successor || old->on_root.reference ? SPAR_HOST_WRITES : SPAR_HOST_DISCARDS);
    if (successor) {
        move_pages(successor->memory + offset, old->memory, bytes);
        if (old->snapshot && !successor->snapshot)
            successor->snapshot = reserve(bytes_in(successor->on_root.range));
        if (old->snapshot)
            move_pages(successor->snapshot + offset, old->snapshot, bytes);
    }
    if (!old->on_root.reference)
        munmap(old->memory, bytes);
    if (old->snapshot)
        munmap(old->snapshot, bytes);
}

static struct mirror *find_mirror(struct byte_range range, bool may_be_image) {
    size_t low = 0, high = mirrors.count;
    for (; low < high && mirrors.items[low].on_root.reference; low++)
        if (may_be_image && bytes_within(range, mirrors.items[low].on_root.range))
            return &mirrors.items[low];
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        if (mirrors.items[middle].on_root.range.begin <= range.begin)
            low = middle;
        else
            high = middle;
    }
    return low < high && bytes_within(range, mirrors.items[low].on_root.range) ? &mirrors.items[low] : NULL;
}

void set_mirrors(const struct mirrored *wanted, size_t count) {
    __typeof__(mirrors) old = mirrors;
    mirrors = (__typeof__(mirrors)){0};
    for (size_t i = 0; i < count; i++)
        LIST_APPEND(&mirrors, (struct mirror){.on_root = wanted[i]});
    LIST_EACH (each, &old) {
        struct mirror *successor = find_mirror(each->on_root.range, each->on_root.reference);
        if (successor && memcmp(&successor->on_root, &each->on_root, sizeof each->on_root) == 0) {
            *successor = *each;
            each->memory = NULL;
        }
    }
    LIST_EACH (each, &mirrors) {
        size_t bytes = bytes_in(each->on_root.range);
        if (!each->memory)
            each->memory = each->on_root.reference ? image_address(each->on_root.reference, bytes) : reserve(bytes);
        if (!each->memory)
            report_damage();
    }
    LIST_EACH (each, &old)
        if (each->memory)
            retire(each, each->on_root.reference ? NULL : find_mirror(each->on_root.range, false));
    free(old.items);
}

bool has_mirrors(void) {
    return mirrors.count;
}

static struct mirror *holder_of(struct byte_range range) {
    struct mirror *mirror = range.begin <= range.end ? find_mirror(range, true) : NULL;
    if (!mirror)
        report_damage();
    return mirror;
}

struct byte_range mirror_of(struct byte_range range) {
    const struct mirror *mirror = holder_of(range);
    uintptr_t begin = (uintptr_t)mirror->memory + (range.begin - mirror->on_root.range.begin);
    return (struct byte_range){begin, begin + bytes_in(range)};
}

char *snapshot_of(struct byte_range range) {
    struct mirror *mirror = holder_of(range);
    if (!mirror->snapshot)
        mirror->snapshot = reserve(bytes_in(mirror->on_root.range));
    return mirror->snapshot + (range.begin - mirror->on_root.range.begin);
}

bool is_static_data(struct byte_range range) {
    return holder_of(range)->on_root.reference;
}
