#include "stream/own-blocks.h"

#include <spar/abi-claims.h>

#include "marshal/allocator.h"
#include "marshal/heap.h"
#include "stream/turn.h"
#include "summaries/format.h"

static atomic_bool is_known;

/* An item's is odd.  Outside items, each block gets an even one of its own. */
static uint32_t current_birth(void) {
    static _Thread_local uint32_t count __attribute__((tls_model("initial-exec")));
    const struct call *call = current_call;
    if (!call || !call->run->stride)
        return (uint32_t)(mix_key((uintptr_t)&count, ++count) >> 32) << 2 | 2;
    return (uint32_t)(mix_key(call->run->speculation.id, item_in_hand(call)) >> 32) | 1;
}

void spar_watch_own_blocks(void) {
    heap_note_births(current_birth);
    is_known = watch_allocator(false);
}

bool knows_own_blocks(void) {
    return is_known;
}

bool is_in_own_block(uintptr_t address) {
    const struct call *call = current_call;
    return address - (uintptr_t)call->cursor.frame < call->run->stride ||
           address - (uintptr_t)call->cursor.copies < call->run->copies_stride ||
           heap_birth_at(address) == current_birth();
}
