#include "marshal/traversal.h"

#include <limits.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "core/fatal.h"
#include "core/sizes.h"
#include "core/wait.h"

/* The widest that an instruction asks for, that a device does, and that a type can. */
enum { VECTOR_ALIGNMENT = CACHE_LINE, PAGE_ALIGNMENT = 4096, MOST_ALIGNMENT = 1 << 28 };

void traversal_begin(struct traversal *traversal, char *frame, size_t frame_bytes, char *context) {
    traversal->scope = (struct scope){.holder = NULL, .frame = frame, .context = context};
    traversal->frame_bytes = frame_bytes;
    traversal->visits.count = 0;
    if (traversal->seen.count)
        map_clear(&traversal->seen);
}

void traversal_add(struct traversal *traversal, struct visit visit) {
    if (is_plain(visit.type) || !visit.count)
        return;
    size_t *known = map_at(&traversal->seen, (uintptr_t)visit.start, (uintptr_t)visit.type), done = *known;
    if (done >= visit.count)
        return;
    *known = visit.count;
    visit.start += done * visit.type->size;
    visit.count -= done;
    LIST_APPEND(&traversal->visits, visit);
}

/* Nests only as deep as the type does. */
static void walk(struct traversal *traversal, struct visit visit) {
    const struct spar_type *type = visit.type;
    for (char *element = visit.start; visit.count--; element += type->size) {
        if (type->pack)
            traversal->meet_coded(traversal, type, element, visit.holder);
        for (size_t i = 0; i < type->slot_count; i++) {
            const struct spar_slot *slot = &type->slots[i];
            traversal->scope.holder = element;
            if (slot->kind < SPAR_SLOT_INLINE) {
                traversal->meet_pointer(traversal, type, slot, visit.holder);
            } else if (slot->kind == SPAR_SLOT_INLINE && !is_plain(slot->element)) {
                size_t count = slot->count ? slot_count(slot, &traversal->scope) : slot->bound;
                if (slot->bound)
                    count = smaller(count, slot->bound);
                walk(traversal, (struct visit){.start = element + slot->offset,
                                               .type = slot->element,
                                               .count = count,
                                               .holder = visit.holder});
            }
        }
    }
}

void traversal_walk(struct traversal *traversal) {
    for (size_t i = 0; i < traversal->visits.count; i++)
        walk(traversal, traversal->visits.items[i]);
    traversal->visits.count = 0;
}

void traversal_release(struct traversal *traversal) {
    free(traversal->visits.items);
    map_release(&traversal->seen);
}

struct visit place_variable(const struct traversal *traversal, const struct spar_live_variable *variable) {
    int64_t offset = 0, count = 1;
    if (variable->offset)
        evaluate_length(variable->offset, &traversal->scope, &offset);
    if (variable->count)
        evaluate_length(variable->count, &traversal->scope, &count);
    char *base = variable->flags & SPAR_LIVE_IN_CONTEXT ? traversal->scope.context : traversal->scope.frame;
    return (struct visit){.start = base + offset, .type = variable->type, .count = (size_t)count};
}

static size_t page_bytes(void) {
    return (size_t)getpagesize();
}

static bool is_mapped(struct traversal *traversal, const char *start, size_t bytes) {
    uintptr_t low = (uintptr_t)start, high = low + bytes;
    if (low >= traversal->mapped_low && high <= traversal->mapped_high)
        return true;
    low &= -page_bytes();
    high = round_up(high, page_bytes());
    if (msync((void *)low, high - low, MS_ASYNC) != 0)
        return false;
    traversal->mapped_low = low;
    traversal->mapped_high = high;
    return true;
}

void locate(struct traversal *traversal, char *address, struct memory *found) {
    char *frame = traversal->scope.frame;
    if ((uintptr_t)address - (uintptr_t)frame <= traversal->frame_bytes) {
        found->kind = MEMORY_FRAME;
        found->end = frame + traversal->frame_bytes;
    } else if (image_find(address, &found->place)) {
        found->kind = MEMORY_STATIC;
        found->end = found->place.end;
    } else if (heap_find(address, &found->block)) {
        found->kind = found->block.flags & HEAP_FREED ? MEMORY_GONE : MEMORY_HEAP;
        found->end = found->block.start + found->block.size;
    } else {
        found->kind =
            is_mapped(traversal, address, 1) || is_mapped(traversal, address - 1, 1) ? MEMORY_OTHER : MEMORY_GONE;
        found->end = NULL;
    }
}

/* How many of `bytes` exist. */
static size_t present_bytes(struct traversal *traversal, const char *start, size_t bytes, const struct memory *memory) {
    if (memory->end)
        return smaller(bytes, (size_t)(memory->end - start));
    if (is_mapped(traversal, start, bytes))
        return bytes;
    size_t present = 0;
    for (size_t step = -(uintptr_t)start & (page_bytes() - 1);
         present < bytes && is_mapped(traversal, start + present, 1); step = page_bytes())
        present += step;
    return smaller(present, bytes);
}

__attribute__((weak)) void *__asan_region_is_poisoned(void *start, size_t bytes);

size_t readable_bytes(struct traversal *traversal, char *start, size_t bytes, const struct memory *memory) {
    bytes = present_bytes(traversal, start, bytes, memory);
    const char *forbidden = __asan_region_is_poisoned ? __asan_region_is_poisoned(start, bytes) : NULL;
    return forbidden ? (size_t)(forbidden - start) : bytes;
}

/* A mapped file need not end in a null byte. */
static size_t string_bytes(struct traversal *traversal, const char *start, const struct memory *memory) {
    for (size_t length = 0;;) {
        size_t step = page_bytes() - (uintptr_t)(start + length) % page_bytes();
        size_t present = present_bytes(traversal, start + length, step, memory),
               found = strnlen(start + length, present);
        length += found;
        if (found < present)
            return length + 1;
        if (present < step)
            return length;
    }
}

struct reach measure(struct traversal *traversal, const struct spar_slot *slot, char *start,
                     const struct memory *memory, bool may_cut) {
    size_t size = slot->element->size, count = slot->count ? slot_count(slot, &traversal->scope) : 1;
    bool is_allocation = memory->kind == MEMORY_HEAP && start == memory->block.start;
    /* Such a block may hold more than its first string, or room for a longer one. */
    if (slot->kind == SPAR_SLOT_STRING)
        count = is_allocation ? memory->block.size : string_bytes(traversal, start, memory);
    if (slot->kind == SPAR_SLOT_REST) {
        if (memory->kind != MEMORY_HEAP && memory->kind != MEMORY_FRAME)
            return (struct reach){.is_unknown = true};
        count = (size_t)(memory->end - start) / size;
    }
    size_t bytes = count * size, present = present_bytes(traversal, start, bytes, memory);
    if (present == bytes && count == 1) {
        bytes = element_bytes(slot->element, start, &traversal->scope);
        present = present_bytes(traversal, start, bytes, memory);
        if (present < bytes) {
            slot = &slot->element->slots[slot->element->slot_count - 1];
            may_cut = false;
        }
    }
    if (present == bytes)
        return (struct reach){.count = count, .bytes = bytes, .is_unknown = false};
    if (slot->count && !may_cut && !(slot->flags & SPAR_SLOT_AT_MOST))
        fatal(
            "the spar_len of '%s' asks for %zu bytes, and its memory ends after %zu; correct the values that it names",
            slot->name, bytes, present);
    return (struct reach){.count = present / size, .bytes = present, .is_unknown = false};
}

/* A type's alignment divides its size, so a small object that lies at a round address does so by chance. */
size_t alignment_for_copy(const char *start, size_t bytes, const struct memory *memory) {
    size_t own = smaller(alignment_of_address((uintptr_t)start), MOST_ALIGNMENT);
    bool is_allocation = memory->kind == MEMORY_HEAP && start == memory->block.start;
    if (is_allocation && !(memory->block.flags & HEAP_ALIGNED))
        return MALLOC_ALIGNMENT;
    size_t fitting = (size_t)1 << (sizeof(long) * CHAR_BIT - 1 - (size_t)__builtin_clzl(bytes | 1));
    if (is_allocation)
        return smaller(own, larger(fitting, PAGE_ALIGNMENT));
    return larger(smaller(own, larger(fitting, VECTOR_ALIGNMENT)),
                  fitting < VECTOR_ALIGNMENT / 2 ? MALLOC_ALIGNMENT : VECTOR_ALIGNMENT);
}
