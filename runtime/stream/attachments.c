#include "stream/attachments.h"

#include <errno.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "core/fatal.h"
#include "spar/abi-stream.h"
#include "core/sizes.h"
#include "spar/abi-claims.h"
#include "core/peek.h"
#include "core/regions.h"
#include "marshal/heap.h"
#include "stream/homes.h"
#include "stream/turn.h"

enum { FIRST_LOG_BYTES = 32, MOST_SUMS_SEARCHED = 8 };

struct attachment {
    struct attachment *older;
    void *address; /* where remembered bytes belong, or null */
    size_t bytes;
    size_t room;               /* in `data`, for the stores that follow on from these bytes */
    const struct region *runs; /* if they do not lie together; it follows them in `data` */
    uint32_t birth;            /* of the heap block that they lie in, if that may be freed; or 0 */
    bool is_in_doubt;          /* the call that may write them has yet to return */
    void *counter;             /* of `bytes`, to which the item has added `sum` atomically; or null */
    size_t sum;
    char data[];
};

static struct attachment *attach(void **attachments, void *address, size_t bytes, size_t padding) {
    int saved_errno = errno;
    struct attachment *block = bytes <= PTRDIFF_MAX ? malloc(sizeof *block + bytes + padding) : NULL;
    if (!block)
        fatal("out of memory: an item of a stream needs %zu bytes", bytes);
    *block = (struct attachment){.older = *attachments, .address = address, .bytes = bytes};
    *attachments = block;
    errno = saved_errno;
    return block;
}

void *spar_item_allocate(void **attachments, size_t bytes, size_t alignment) {
    size_t mask = alignment ? alignment - 1 : 0;
    char *data = attach(attachments, NULL, bytes, mask)->data;
    return data + (-(uintptr_t)data & mask);
}

static bool is_never_undone(const struct call *call) {
    return call->run->stream->effect_flags & SPAR_ONLY_THROWS && !call->run->has_handler;
}

static bool has_room_for(const struct attachment *block, const void *address, size_t bytes) {
    return block && (char *)block->address + block->bytes == address && block->bytes + bytes <= block->room;
}

/* Most stores go one after another, so a block has room for more, and the next block for twice as many. */
static void log_bytes(void **attachments, void *address, size_t bytes) {
    struct attachment *block = *attachments;
    if (!has_room_for(block, address, bytes)) {
        size_t room = MAX(has_room_for(block, address, 0) ? 2 * block->room : FIRST_LOG_BYTES, bytes);
        block = attach(attachments, address, 0, room);
        block->room = room;
    }
    memcpy(block->data + block->bytes, address, bytes);
    block->bytes += bytes;
}

void spar_item_remember(void **attachments, void *address, size_t bytes) {
    if (bytes && !(current_call && is_never_undone(current_call)))
        log_bytes(attachments, address, bytes);
}

void spar_item_log_store(const void *log_key, size_t part, void *address, size_t bytes) {
    const struct call *call = current_call;
    if (!call || call->run->stream->log_key != log_key || (call == &call->run->source ? 0 : call->part + 1) != part)
        return;
    void **attachments = (void **)(call->cursor.frame + call->run->stream->attachments_offset);
    if (has_room_for(*attachments, address, bytes) || !(is_oldest(call) || is_never_undone(call)))
        log_bytes(attachments, address, bytes);
}

/* The threads of a marked loop in the item may come here together. */
void spar_item_log_addition(const void *log_key, void *counter, size_t bytes, size_t amount) {
    const struct call *call = current_call;
    if (!call || call->run->stream->log_key != log_key || is_oldest(call) || is_never_undone(call))
        return;
    void **attachments = (void **)(call->cursor.frame + call->run->stream->attachments_offset);
    void *newest = __atomic_load_n(attachments, __ATOMIC_ACQUIRE);
    struct attachment *block = newest;
    for (unsigned i = 0; block && i < MOST_SUMS_SEARCHED; i++, block = block->older)
        if (block->counter == counter && block->bytes == bytes) {
            __atomic_fetch_add(&block->sum, amount, __ATOMIC_RELAXED);
            return;
        }
    block = attach(&newest, NULL, bytes, 0);
    block->counter = counter;
    block->sum = amount;
    block->birth = heap_birth_at((uintptr_t)counter);
    while (!__atomic_compare_exchange_n((struct attachment **)attachments, &block->older, block, true, __ATOMIC_RELEASE,
                                        __ATOMIC_RELAXED)) {}
}

/* Calls `visit` for each run of the bytes and their copy, until one returns false.  Returns whether none did. */
static bool for_each_run(struct attachment *block, bool (*visit)(char *place, char *copy, size_t bytes)) {
    if (!block->runs)
        return visit(block->address, block->data, block->bytes);
    size_t width = block->runs->gaps[0].width;
    for (size_t i = 0; i < block->bytes / width; i++)
        if (!visit((char *)start_of_run(block->runs, i), block->data + i * width, width))
            return false;
    return true;
}

static bool save(char *place, char *copy, size_t bytes) {
    memcpy(copy, place, bytes);
    return true;
}

static bool save_what_exists(char *place, char *copy, size_t bytes) {
    return mapped_bytes((uintptr_t)place, bytes) == bytes && save(place, copy, bytes);
}

static bool is_unchanged(char *place, char *copy, size_t bytes) {
    return !memcmp(place, copy, bytes);
}

/* What nobody has changed may be read-only. */
static bool restore(char *place, char *copy, size_t bytes) {
    for (size_t i = 0; i < bytes; i++)
        if (place[i] != copy[i])
            place[i] = copy[i];
    return true;
}

void spar_item_remember_pattern(void **attachments, size_t start, ptrdiff_t bytes, const struct spar_step *steps,
                                size_t is_sure) {
    struct region region;
    if (!current_call || is_oldest(current_call) || is_never_undone(current_call) ||
        !region_of(start, bytes, steps, &region))
        return;
    size_t size = region.gap_count ? run_count(&region) * region.gaps[0].width : region.high - region.low;
    if (!is_sure && !region.gap_count)
        size = mapped_bytes(region.low, size);
    if (!size)
        return;
    struct attachment *block = attach(attachments, (void *)region.low, size, region.gap_count ? 2 * sizeof region : 0);
    if (region.gap_count)
        block->runs =
            memcpy((void *)round_up((uintptr_t)block->data + size, _Alignof(struct region)), &region, sizeof region);
    block->is_in_doubt = !is_sure;
    if (!for_each_run(block, is_sure || !region.gap_count ? save : save_what_exists))
        block->address = NULL;
}

static void trim(struct attachment *block) {
    const char *place = block->address;
    size_t first = 0;
    while (place[first] == block->data[first])
        first++;
    while (place[block->bytes - 1] == block->data[block->bytes - 1])
        block->bytes--;
    block->bytes -= first;
    block->address = (char *)block->address + first;
    memmove(block->data, block->data + first, block->bytes);
}

void spar_item_forget_unchanged(void **attachments) {
    if (!current_call)
        return;
    for (struct attachment *block = *attachments; block; block = block->older) {
        if (!block->is_in_doubt || !block->address)
            continue;
        block->is_in_doubt = false;
        if (for_each_run(block, is_unchanged))
            block->address = NULL;
        else if (!block->runs)
            trim(block);
    }
}

void attachments_note_births_since(void *const *attachments, const void *kept) {
    for (struct attachment *block = *attachments; block != kept; block = block->older)
        if (block->address)
            block->birth = heap_birth_at((uintptr_t)block->address);
}

static bool can_be_put_back(const struct attachment *block) {
    return block->address && (!block->birth || block->birth == heap_birth_at((uintptr_t)block->address));
}

static bool is_still_there(const struct run *run, const struct attachment *block) {
    return block->birth ? block->birth == heap_birth_at((uintptr_t)block->counter) : outlives_run(run, block->counter);
}

static void subtract_sum(const struct attachment *block) {
    if (block->bytes == sizeof(uint8_t))
        __atomic_fetch_sub((uint8_t *)block->counter, block->sum, __ATOMIC_RELAXED);
    else if (block->bytes == sizeof(uint16_t))
        __atomic_fetch_sub((uint16_t *)block->counter, block->sum, __ATOMIC_RELAXED);
    else if (block->bytes == sizeof(uint32_t))
        __atomic_fetch_sub((uint32_t *)block->counter, block->sum, __ATOMIC_RELAXED);
    else
        __atomic_fetch_sub((size_t *)block->counter, block->sum, __ATOMIC_RELAXED);
}

void attachments_undo(const struct run *run, void *const *attachments) {
    for (struct attachment *block = *attachments; block; block = block->older)
        if (can_be_put_back(block))
            for_each_run(block, restore);
        else if (block->counter && is_still_there(run, block))
            subtract_sum(block);
}

void attachments_list(void *const *attachments, void (*visit)(const char *start, size_t bytes, void *argument),
                      void *argument) {
    for (const struct attachment *block = *attachments; block; block = block->older) {
        size_t width = block->runs ? block->runs->gaps[0].width : block->bytes;
        for (size_t i = 0; can_be_put_back(block) && i * width < block->bytes; i++)
            visit(block->runs ? (const char *)start_of_run(block->runs, i) : block->address, width, argument);
    }
}

void attachments_free_since(void **attachments, const void *kept) {
    while (*attachments != kept) {
        struct attachment *block = *attachments;
        *attachments = block->older;
        free(block);
    }
}

void attachments_free(void **attachments) {
    attachments_free_since(attachments, NULL);
}
