/* libspar stands in front of malloc and its relatives, so that it also sees what libraries allocate and free.  Until
   the process joins other ranks, each of them is one test and a jump.  A sanitizer stands in front of libspar, and
   reports through hooks. */
#include "marshal/allocator.h"

#include <dlfcn.h>
#include <errno.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>

#include "core/libc.h"
#include "core/sizes.h"
#include "marshal/heap.h"

/* Blocks of this size start on different marks, under any allocator. */
enum { LEAST_BYTES = 16 };

/* Programs often leave the members for a stage's results unset, and those must not be followed. */
enum { CLEARED_BYTES = 1024 };

__attribute__((weak)) int __sanitizer_install_malloc_and_free_hooks(void (*allocated)(const volatile void *, size_t),
                                                                    void (*freed)(const volatile void *));

static void *noted(void *start, size_t size, unsigned flags) {
    if (start)
        heap_note(start, size, flags);
    return start;
}

static void *cleared(void *start, size_t size) {
    return start ? memset(start, 0, smaller(size, CLEARED_BYTES)) : NULL;
}

static void note_sanitized(const volatile void *start, size_t size) {
    if (heap_is_watched)
        noted(cleared((void *)start, size), size, HEAP_ALIGNED);
}

static void forget_sanitized(const volatile void *start) {
    if (heap_is_watched)
        heap_forget((void *)start, false);
}

bool watch_allocator(void) {
    static bool has_hooks;
    heap_watch();
    if (!has_hooks && __sanitizer_install_malloc_and_free_hooks)
        has_hooks = __sanitizer_install_malloc_and_free_hooks(note_sanitized, forget_sanitized);
    void *volatile trial = malloc(1);
    struct heap_block found;
    bool is_seen = trial && heap_find(trial, &found) && !(found.flags & HEAP_FREED);
    free(trial);
    return is_seen;
}

#if !defined __SANITIZE_ADDRESS__ && !defined __SANITIZE_THREAD__

void *malloc(size_t size) {
    if (!heap_is_watched)
        return LIBC(malloc)(size);
    return noted(cleared(LIBC(malloc)(larger(size, LEAST_BYTES)), size), size, 0);
}

/* Older versions of dlsym call this, and make do without. */
static void *next_calloc(size_t count, size_t size) {
    static _Thread_local volatile bool is_inside __attribute__((tls_model("initial-exec")));
    if (is_inside)
        return NULL;
    is_inside = true;
    __typeof__(&calloc) next = LIBC(calloc);
    is_inside = false;
    return next(count, size);
}

void *calloc(size_t count, size_t size) {
    size_t bytes;
    if (!heap_is_watched || __builtin_mul_overflow(count, size, &bytes))
        return next_calloc(count, size);
    return noted(next_calloc(1, larger(bytes, LEAST_BYTES)), bytes, 0);
}

void free(void *start) {
    if (!heap_is_watched || heap_forget(start, true))
        LIBC(free)(start);
}

void *realloc(void *start, size_t size) {
    if (!heap_is_watched)
        return LIBC(realloc)(start, size);
    if (!start)
        return malloc(size);
    if (!size)
        return free(start), NULL;
    struct heap_block old;
    bool is_known = heap_find(start, &old) && old.start == start && !(old.flags & HEAP_FREED);
    if (is_known && old.flags & HEAP_HELD) {
        void *moved = malloc(size);
        if (moved)
            memcpy(moved, start, smaller(size, old.size)), heap_forget(start, true);
        return moved;
    }
    heap_forget(start, false);
    void *moved = LIBC(realloc)(start, larger(size, LEAST_BYTES));
    if (!moved)
        noted(start, is_known ? old.size : malloc_usable_size(start), 0);
    return noted(moved, size, 0);
}

static void *aligned(void *start, size_t size) {
    return heap_is_watched ? noted(cleared(start, size), size, HEAP_ALIGNED) : start;
}

void *memalign(size_t alignment, size_t size) {
    return aligned(LIBC(memalign)(alignment, size), size);
}

void *aligned_alloc(size_t alignment, size_t size) {
    return aligned(LIBC(aligned_alloc)(alignment, size), size);
}

void *valloc(size_t size) {
    return aligned(LIBC(valloc)(size), size);
}

int posix_memalign(void **start, size_t alignment, size_t size) {
    int status = LIBC(posix_memalign)(start, alignment, size);
    if (status == 0)
        aligned(*start, size);
    return status;
}

#endif
