/* A walk over all that some variables lead to, breadth first, so that a long list takes no stack.  Serializing and
   writing back each decide what to make of a pointer. */
#ifndef SPAR_MARSHAL_TRAVERSAL_H
#define SPAR_MARSHAL_TRAVERSAL_H

#include <string.h>

#include "core/lists.h"
#include "core/map.h"
#include "marshal/heap.h"
#include "marshal/images.h"
#include "marshal/lengths.h"

struct visit {
    char *start;
    const struct spar_type *type;
    size_t count;
    int holder; /* the user's name for the memory that this lies in */
};

struct traversal {
    void (*meet_pointer)(struct traversal *traversal, const struct spar_type *type, const struct spar_slot *slot,
                         int holder);
    void (*meet_coded)(struct traversal *traversal, const struct spar_type *type, char *value, int holder);
    struct scope scope; /* its holder has the slot in hand */
    size_t frame_bytes;
    LIST_OF(struct visit) visits;
    struct map seen;
    uintptr_t mapped_low, mapped_high; /* the pages that were last found to exist */
};

static inline bool is_plain(const struct spar_type *type) {
    return !type->slot_count && !type->pack;
}

/* Packed structs hold pointers too. */
static inline char *read_pointer(const void *place) {
    char *value;
    memcpy(&value, place, sizeof value);
    return value;
}

static inline void write_pointer(void *place, uint64_t value) {
    memcpy(place, &(uintptr_t){value}, sizeof(uintptr_t));
}

void traversal_begin(struct traversal *traversal, char *frame, size_t frame_bytes, char *context);

/* Queues elements that have not been queued before. */
void traversal_add(struct traversal *traversal, struct visit visit);
void traversal_walk(struct traversal *traversal);
void traversal_release(struct traversal *traversal);

/* Where a live variable lies; its holder is left unset. */
struct visit place_variable(const struct traversal *traversal, const struct spar_live_variable *variable);

enum memory_kind { MEMORY_FRAME, MEMORY_HEAP, MEMORY_STATIC, MEMORY_OTHER, MEMORY_GONE };

struct memory {
    enum memory_kind kind;
    char *end; /* null for MEMORY_OTHER */
    struct heap_block block;
    struct static_place place;
};

void locate(struct traversal *traversal, char *address, struct memory *found);

/* How many of `bytes` may be copied, though they may not all be the program's. */
size_t readable_bytes(struct traversal *traversal, char *start, size_t bytes, const struct memory *memory);

struct reach {
    size_t count, bytes;
    bool is_unknown; /* the rest of an allocation was wanted, and this is none */
};

/* What the slot in hand leads to.  If a stated length passes the end of the memory it is cut, or else it is fatal. */
struct reach measure(struct traversal *traversal, const struct spar_slot *slot, char *start,
                     const struct memory *memory, bool may_cut);

enum { MALLOC_ALIGNMENT = 16 };

static inline size_t alignment_of_address(uintptr_t address) {
    return address & -address;
}

/* A copy of this memory must have the same address, modulo the result. */
size_t alignment_for_copy(const char *start, size_t bytes, const struct memory *memory);

#endif
