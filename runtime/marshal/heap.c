/* Each 16 bytes of the address space have a mark, which is set if a block starts there.  Only the thread that allocates
   or frees a block writes its mark.  Large blocks are in a tree as well.  A leaf has its marks, and then the births. */
#include "marshal/heap.h"

#include <errno.h>
#include <pthread.h>

#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "core/fatal.h"
#include "marshal/large-blocks.h"

enum { GRAIN_BITS = 4, LEAF_BITS = 26, ADDRESS_BITS = 48, GRAIN = 1 << GRAIN_BITS };
enum { MARKS_IN_LEAF = 1 << (LEAF_BITS - GRAIN_BITS) };

/* A mark has a heap_flag or two, and the size plus one. */
enum { SIZE_MASK = HEAP_ALIGNED - 1, LARGE = SIZE_MASK };

typedef _Atomic uint16_t mark;
typedef _Atomic uint32_t birth;

atomic_bool heap_is_watched;

static _Atomic(mark *) *leaves;
static uint32_t (*birth_of_new_block)(void);
static _Thread_local block_list *current_log __attribute__((tls_model("initial-exec")));

static void *reserve(size_t bytes) {
    /* cppcheck-suppress invalidFunctionArg ; an anonymous mapping takes -1 */
    void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED) {
        heap_is_watched = false;
        fatal("out of memory for the table of heap blocks");
    }
    return memory;
}

static mark *find_mark(uintptr_t address) {
    mark *leaf = (uint64_t)address >> ADDRESS_BITS ? NULL : leaves[address >> LEAF_BITS];
    return leaf ? leaf + (address % (1 << LEAF_BITS) >> GRAIN_BITS) : NULL;
}

static mark *make_mark(uintptr_t address) {
    mark *found = find_mark(address);
    if (found || (uint64_t)address >> ADDRESS_BITS)
        return found;
    size_t bytes = MARKS_IN_LEAF * (sizeof(mark) + sizeof(birth));
    mark *leaf = reserve(bytes), *none = NULL;
    if (!atomic_compare_exchange_strong(&leaves[address >> LEAF_BITS], &none, leaf))
        munmap(leaf, bytes);
    return find_mark(address);
}

/* The address must have a mark. */
static birth *find_birth(uintptr_t address) {
    birth *births = (birth *)(leaves[address >> LEAF_BITS] + MARKS_IN_LEAF);
    return births + (address % (1 << LEAF_BITS) >> GRAIN_BITS);
}

static unsigned read_mark(const mark *place) {
    return place ? atomic_load_explicit(place, memory_order_relaxed) : 0;
}

static void write_mark(mark *place, unsigned value) {
    if (place)
        atomic_store_explicit(place, (uint16_t)value, memory_order_relaxed);
}

static unsigned mark_of(const void *start) {
    return read_mark(find_mark((uintptr_t)start));
}

static bool find_large(const char *address, bool removes, struct heap_block *result) {
    if (!find_large_block(address, removes, &result->start, &result->size))
        return false;
    result->flags = mark_of(result->start) & ~SIZE_MASK;
    return true;
}

void heap_watch(void) {
    if (leaves)
        return;
    leaves = reserve(sizeof *leaves << (ADDRESS_BITS - LEAF_BITS));
    pthread_atfork(lock_large_blocks, unlock_large_blocks, unlock_large_blocks);
    heap_is_watched = true;
}

void heap_note(void *start, size_t size, unsigned flags) {
    bool is_large = size + 1 >= LARGE;
    write_mark(make_mark((uintptr_t)start), flags | (is_large ? LARGE : (unsigned)size + 1));
    if (birth_of_new_block && find_mark((uintptr_t)start))
        atomic_store_explicit(find_birth((uintptr_t)start), birth_of_new_block(), memory_order_relaxed);
    block_list *log = current_log;
    if (!is_large && !log)
        return;
    current_log = NULL;
    if (is_large)
        add_large_block(start, size);
    if (log)
        LIST_APPEND(log, start);
    current_log = log;
}

bool heap_forget(void *start, bool can_stay) {
    mark *place = find_mark((uintptr_t)start);
    unsigned value = read_mark(place);
    if (value & HEAP_HELD && can_stay) {
        write_mark(place, value | HEAP_FREED);
        return false;
    }
    if ((value & SIZE_MASK) == LARGE)
        find_large(start, true, &(struct heap_block){0});
    if (value)
        write_mark(place, HEAP_FREED);
    return true;
}

static bool find_small(uintptr_t address, struct heap_block *found) {
    for (uintptr_t start = address & -(uintptr_t)GRAIN; address - start < LARGE; start -= GRAIN) {
        const mark *place = find_mark(start);
        if (!place)
            return false;
        unsigned value = read_mark(place), size = (value & SIZE_MASK) - 1;
        if (!(value & SIZE_MASK))
            continue;
        *found = (struct heap_block){.start = (char *)start, .size = size, .flags = value & ~SIZE_MASK};
        return size + 1 != LARGE && address - start <= size;
    }
    return false;
}

bool heap_find(const void *address, struct heap_block *found) {
    unsigned value = (uintptr_t)address % GRAIN ? 0 : mark_of(address), size = value & SIZE_MASK;
    if (size && size != LARGE)
        return find_small((uintptr_t)address, found);
    if (find_large(address, false, found) || find_small((uintptr_t)address, found) ||
        find_large((const char *)address - 1, false, found))
        return true;
    *found = (struct heap_block){.start = (char *)address, .size = 0, .flags = HEAP_FREED};
    return value == HEAP_FREED;
}

void heap_note_births(uint32_t (*current_birth)(void)) {
    birth_of_new_block = current_birth;
}

uint32_t heap_birth_at(uintptr_t address) {
    struct heap_block block;
    return find_live_block(address, &block)
               ? atomic_load_explicit(find_birth((uintptr_t)block.start), memory_order_relaxed)
               : 0;
}

void *heap_allocate(size_t size, size_t alignment) {
    void *memory = NULL;
    if (alignment <= GRAIN)
        memory = malloc(size);
    else if (posix_memalign(&memory, alignment, size) != 0)
        memory = NULL;
    if (!memory)
        fatal("out of memory for %zu bytes that another rank sends", size);
    return memory;
}

void heap_add_flag(void *start, enum heap_flag flag) {
    write_mark(find_mark((uintptr_t)start), mark_of(start) | flag);
}

bool heap_was_freed(const void *start) {
    return (mark_of(start) & (HEAP_HELD | HEAP_FREED)) != HEAP_HELD;
}

void heap_release_hold(void *start, bool frees_live_block) {
    unsigned value = mark_of(start);
    if (!(value & HEAP_HELD))
        return; /* a sanitizer's free does not wait */
    write_mark(find_mark((uintptr_t)start), value & ~(HEAP_HELD | HEAP_FREED));
    if (frees_live_block || value & HEAP_FREED)
        free(start);
}

void heap_start_log(block_list *log) {
    current_log = log;
}

void heap_end_log(size_t first) {
    block_list *log = current_log;
    current_log = NULL;
    size_t kept = first;
    for (size_t i = first; i < log->count; i++) {
        if (mark_of(log->items[i]) & (HEAP_HELD | HEAP_FREED))
            continue;
        heap_hold(log->items[i]);
        log->items[kept++] = log->items[i];
    }
    log->count = kept;
}
