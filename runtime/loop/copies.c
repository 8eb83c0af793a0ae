#include "loop/copies.h"

#include <stdlib.h>
#include <string.h>

#include "core/fatal.h"
#include "core/sizes.h"
#include "core/wait.h"

/* Far more than any machine has, and far from overflowing a sum.  */
#define MOST_COPY_BYTES ((int64_t)1 << 46)

bool has_reductions(const struct spar_loop *loop) {
    for (int64_t i = 0; i < loop->copy_count; i++)
        if (loop->copies[i].merge)
            return true;
    return false;
}

void *copy_address(const struct spar_copy *copy, void *context) {
    void *field = (char *)context + copy->offset;
    return copy->size ? field : *(void **)field;
}

size_t copy_size(const struct spar_copy *copy, const void *context) {
    int64_t size = copy->size;
    if (!size)
        memcpy(&size, (const char *)context + copy->offset + sizeof(void *), sizeof size);
    return (size_t)size;
}

void check_copy_sizes(const struct spar_loop *loop, const void *context) {
    for (int64_t i = 0; i < loop->copy_count; i++)
        if (copy_size(&loop->copies[i], context) > MOST_COPY_BYTES)
            fatal("%s:%ld: the count of %s in a clause is negative or too large", loop->file, (long)loop->line,
                  loop->copies[i].name);
}

static size_t alignment_of(const struct spar_loop *loop) {
    int64_t alignment = loop->context_alignment > CACHE_LINE ? loop->context_alignment : CACHE_LINE;
    for (int64_t i = 0; i < loop->copy_count; i++)
        if (loop->copies[i].alignment > alignment)
            alignment = loop->copies[i].alignment;
    return (size_t)alignment;
}

size_t context_bytes(const struct spar_loop *loop, const void *original) {
    size_t alignment = alignment_of(loop), bytes = round_up(loop->context_size, alignment);
    for (int64_t i = 0; i < loop->copy_count; i++)
        if (!loop->copies[i].size)
            bytes += round_up(copy_size(&loop->copies[i], original), alignment);
    return bytes;
}

struct contexts allocate_contexts(const struct spar_loop *loop, const void *original, size_t count) {
    struct contexts contexts = {.stride = context_bytes(loop, original)};
    size_t bytes;
    if (__builtin_mul_overflow(contexts.stride, count, &bytes) ||
        !(contexts.memory = aligned_alloc(alignment_of(loop), bytes)))
        fatal("%s:%ld: out of memory for %zu copies of %zu bytes; lower SPAR_WORKERS", loop->file, (long)loop->line,
              count, contexts.stride);
    return contexts;
}

void *branch_context(const struct spar_loop *loop, const void *original, struct contexts contexts, size_t number) {
    size_t alignment = alignment_of(loop);
    char *context = memcpy(contexts.memory + number * contexts.stride, original, loop->context_size);
    char *next = context + round_up(loop->context_size, alignment);
    for (int64_t i = 0; i < loop->copy_count; i++) {
        if (loop->copies[i].size)
            continue;
        memcpy(context + loop->copies[i].offset, &next, sizeof next);
        next += round_up(copy_size(&loop->copies[i], original), alignment);
    }
    return context;
}

void start_copies(const struct spar_loop *loop, void *original, void *context) {
    for (int64_t i = 0; i < loop->copy_count; i++) {
        const struct spar_copy *copy = &loop->copies[i];
        if (copy->start)
            copy->start(copy_address(copy, original), copy_address(copy, context), copy_size(copy, original));
        else if (copy->merge)
            memset(copy_address(copy, context), 0, copy_size(copy, original));
    }
}

void merge_copies(const struct spar_loop *loop, void *original, void *context) {
    for (int64_t i = 0; i < loop->copy_count; i++) {
        const struct spar_copy *copy = &loop->copies[i];
        if (copy->merge)
            copy->merge(copy_address(copy, original), copy_address(copy, context), copy_size(copy, original));
    }
}
