#include "loop/objects.h"

#include "marshal/heap.h"
#include "marshal/statics.h"

/* Zero if it is not known. */
static uintptr_t start_of_object(uintptr_t address) {
    struct heap_block block;
    return find_live_block(address, &block) ? (uintptr_t)block.start : start_of_static(address);
}

bool may_lie_in_one_object(uintptr_t first, uintptr_t second) {
    return start_of_object(first) == start_of_object(second);
}
