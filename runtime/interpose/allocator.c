/* malloc and its relatives, so that libspar also sees what libraries allocate and free.  Until the process joins other
   ranks, each of them only passes the call on.  A sanitizer stands in front of these; see marshal/allocator.c. */
#include <malloc.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/sizes.h"
#include "interpose/hooks.h"
#include "interpose/next.h"

#if !defined __SANITIZE_ADDRESS__ && !defined __SANITIZE_THREAD__

/* Blocks of this size start on different marks, under any allocator. */
enum { LEAST_BYTES = 16 };

#define FUNCTIONS(X)                                                                                                   \
    X(malloc) X(calloc) X(realloc) X(free) X(memalign) X(aligned_alloc) X(posix_memalign) X(valloc) X(pvalloc)
DEFINE_NEXT(FUNCTIONS)

__attribute__((constructor)) static void load(void) {
    spar_hooks.interposers->next_free = NEXT(free);
    spar_hooks.interposers->own_free = free;
}

static bool is_watched(void) {
    return *spar_hooks.heap_is_watched;
}

static void *noted(void *start, size_t size) {
    if (start)
        spar_hooks.heap_note(start, size, 0);
    return start;
}

void *malloc(size_t size) {
    if (!is_watched())
        return NEXT(malloc)(size);
    void *start = NEXT(malloc)(larger(size, LEAST_BYTES));
    if (start)
        spar_hooks.heap_note_new(start, size, 0);
    return start;
}

void *calloc(size_t count, size_t size) {
    if (!NEXT(calloc))
        return NULL; /* older versions of dlsym ask, and make do without */
    size_t bytes;
    if (!is_watched() || __builtin_mul_overflow(count, size, &bytes))
        return next.calloc(count, size);
    return noted(next.calloc(1, larger(bytes, LEAST_BYTES)), bytes);
}

void free(void *start) {
    if (NEXT(free) && (!is_watched() || spar_hooks.heap_forget(start, true)))
        next.free(start);
}

void *realloc(void *start, size_t size) {
    if (!is_watched())
        return NEXT(realloc)(start, size);
    if (!start)
        return malloc(size);
    if (!size) {
        free(start);
        return NULL;
    }
    struct heap_block old;
    bool is_known = spar_hooks.heap_find(start, &old) && old.start == start && !(old.flags & HEAP_FREED);
    if (is_known && old.flags & HEAP_HELD) {
        void *moved = malloc(size);
        if (moved) {
            memcpy(moved, start, smaller(size, old.size));
            spar_hooks.heap_forget(start, true);
        }
        return moved;
    }
    spar_hooks.heap_forget(start, false);
    void *moved = NEXT(realloc)(start, larger(size, LEAST_BYTES));
    if (!moved)
        noted(start, is_known ? old.size : malloc_usable_size(start));
    return noted(moved, size);
}

static void *aligned(void *start, size_t size) {
    if (start && is_watched())
        spar_hooks.heap_note_new(start, size, HEAP_ALIGNED);
    return start;
}

void *memalign(size_t alignment, size_t size) {
    return aligned(NEXT(memalign)(alignment, size), size);
}

void *aligned_alloc(size_t alignment, size_t size) {
    return aligned(NEXT(aligned_alloc)(alignment, size), size);
}

int posix_memalign(void **start, size_t alignment, size_t size) {
    int status = NEXT(posix_memalign)(start, alignment, size);
    if (status == 0)
        aligned(*start, size);
    return status;
}

void *valloc(size_t size) {
    return aligned(NEXT(valloc)(size), size);
}

/* The caller may use all of the last page. */
void *pvalloc(size_t size) {
    return aligned(NEXT(pvalloc)(size), round_up(size, (size_t)getpagesize()));
}

#endif
