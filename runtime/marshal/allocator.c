/* interpose/allocator.c reports what the program allocates and frees.  A sanitizer stands in front of that, and reports
   through hooks. */
#include "marshal/allocator.h"

#include <stdlib.h>
#include <string.h>
#include <spar/abi.h>

#include "core/sizes.h"
#include "marshal/heap.h"

/* Programs often leave the members for a stage's results unset, and those must not be followed. */
enum { CLEARED_BYTES = 1024 };

__attribute__((weak)) int __sanitizer_install_malloc_and_free_hooks(void (*allocated)(const volatile void *, size_t),
                                                                    void (*freed)(const volatile void *));

static atomic_bool clears;

void heap_note_new(void *start, size_t size, unsigned flags) {
    if (clears)
        memset(start, 0, smaller(size, CLEARED_BYTES));
    heap_note(start, size, flags);
}

static void note_sanitized(const volatile void *start, size_t size) {
    if (heap_is_watched && start)
        heap_note_new((void *)start, size, HEAP_ALIGNED);
}

static void forget_sanitized(const volatile void *start) {
    if (heap_is_watched)
        heap_forget((void *)start, false);
}

bool watch_allocator(bool clears_new_blocks) {
    static bool has_hooks;
    clears |= clears_new_blocks;
    heap_watch();
    if (!has_hooks && __sanitizer_install_malloc_and_free_hooks)
        has_hooks = __sanitizer_install_malloc_and_free_hooks(note_sanitized, forget_sanitized);
    void *volatile trial = malloc(1);
    struct heap_block found;
    bool is_seen = trial && heap_find(trial, &found) && !(found.flags & HEAP_FREED);
    free(trial);
    return is_seen;
}

void spar_watch_heap(void) {
    watch_allocator(false);
}
