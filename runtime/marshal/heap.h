/* The blocks that malloc has handed out since heap_watch.  Types say what a pointer leads to; this says whether that
   memory is still there, where it ends, and whether a stage has freed it. */
#ifndef SPAR_MARSHAL_HEAP_H
#define SPAR_MARSHAL_HEAP_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "core/lists.h"

enum heap_flag {
    HEAP_ALIGNED = 1 << 12, /* more than malloc's alignment may have been asked for */
    HEAP_HELD = 1 << 13,    /* libspar frees it in the end; until then `free` only sets the next flag */
    HEAP_FREED = 1 << 14,
    HEAP_GUARDED = 1 << 15 /* see spar_host_guards_block */
};

struct heap_block {
    char *start;
    size_t size; /* unknown once it is freed */
    unsigned flags;
};

extern atomic_bool heap_is_watched;

void heap_watch(void);

/* Finds the live block that `address` lies in or just past, or else a freed block that started there. */
bool heap_find(const void *address, struct heap_block *found);

static inline bool find_live_block(uintptr_t address, struct heap_block *block) {
    return heap_is_watched && heap_find((const void *)address, block) && !(block->flags & HEAP_FREED);
}

/* From now on each new block gets a *birth* from that function, which is never 0. */
void heap_note_births(uint32_t (*current_birth)(void));

/* That of the live block around the address; or 0. */
uint32_t heap_birth_at(uintptr_t address);

/* For the allocator.  heap_forget returns false if the block is held, and so must stay. */
void heap_note(void *start, size_t size, unsigned flags);
bool heap_forget(void *start, bool can_stay);

/* Memory from malloc, which is not cleared.  Ends the program if there is none. */
void *heap_allocate(size_t size, size_t alignment);

void heap_add_flag(void *start, enum heap_flag flag);

static inline void heap_hold(void *start) {
    heap_add_flag(start, HEAP_HELD);
}

/* Of a block that was held. */
bool heap_was_freed(const void *start);
void heap_release_hold(void *start, bool frees_live_block);

typedef LIST_OF(void *) block_list;

/* Holds the blocks that this thread allocates between the two calls and does not free, and adds them to a list. */
void heap_start_log(block_list *log);
void heap_end_log(size_t first);

#endif
