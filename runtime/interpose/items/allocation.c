/* malloc and its relatives under a limit on address space; see stream/resources.h. */
#include <errno.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "interpose/items/hooks.h"
#include "interpose/items/output.h"
#include "stream/resources.h"

/* Returns `call`, which is made again while it gives `failure` for want of memory. */
#define RETURN_ALLOCATING(bytes, call, failure)                                                                        \
    if (!is_in_item())                                                                                                 \
        return call;                                                                                                   \
    before_allocating(bytes);                                                                                          \
    for (unsigned tries = 0, saved_errno = (unsigned)errno;; errno = (int)saved_errno) {                               \
        __typeof__(call) result = call;                                                                                \
        if (result != (failure) || (bytes) == 0 || !should_try_again(&tries))                                          \
            return result;                                                                                             \
    }

static size_t product(size_t count, size_t size) {
    size_t bytes;
    return __builtin_mul_overflow(count, size, &bytes) ? SIZE_MAX : bytes;
}

static void *hook_malloc(size_t size) {
    RETURN_ALLOCATING(size, malloc(size), NULL)
}

static void *hook_calloc(size_t count, size_t size) {
    RETURN_ALLOCATING(product(count, size), calloc(count, size), NULL)
}

static void *hook_realloc(void *block, size_t size) {
    RETURN_ALLOCATING(size, realloc(block, size), NULL)
}

static void *hook_reallocarray(void *block, size_t count, size_t size) {
    RETURN_ALLOCATING(product(count, size), reallocarray(block, count, size), NULL)
}

static void *hook_aligned_alloc(size_t alignment, size_t size) {
    RETURN_ALLOCATING(size, aligned_alloc(alignment, size), NULL)
}

static void *hook_memalign(size_t alignment, size_t size) {
    RETURN_ALLOCATING(size, memalign(alignment, size), NULL)
}

static int hook_posix_memalign(void **block, size_t alignment, size_t size) {
    RETURN_ALLOCATING(size, posix_memalign(block, alignment, size), ENOMEM)
}

static char *hook_strdup(const char *text) {
    RETURN_ALLOCATING(strlen(text) + 1, strdup(text), NULL)
}

static char *hook_strndup(const char *text, size_t most) {
    RETURN_ALLOCATING(strnlen(text, most) + 1, strndup(text, most), NULL)
}

// clang-format off
#define ALLOCATING(X)                                                                                                  \
    X(malloc, hook_malloc) X(calloc, hook_calloc) X(realloc, hook_realloc) X(reallocarray, hook_reallocarray)          \
    X(aligned_alloc, hook_aligned_alloc) X(memalign, hook_memalign) X(posix_memalign, hook_posix_memalign)             \
    X(strdup, hook_strdup) X(strndup, hook_strndup)
// clang-format on
DEFINE_HOOKS(allocation_hooks, ALLOCATING)

/* Stores into a shared mapping are writes to its file. */
static void *hook_mmap(void *address, size_t size, int access, int flags, int descriptor, off_t offset) {
    if (access & PROT_WRITE && flags & MAP_SHARED && !(flags & MAP_ANONYMOUS))
        before_writing(descriptor, "mmap");
    RETURN_ALLOCATING(size, mmap(address, size, access, flags, descriptor, offset), MAP_FAILED)
}

#define MAPPING(X) X(mmap, hook_mmap) X(mmap64, hook_mmap)
DEFINE_HOOKS(mapping_hooks, MAPPING)
