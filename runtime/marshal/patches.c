#include "marshal/patches.h"

#include <limits.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "marshal/wire.h"

/* A patch ends where this many bytes are as they were. */
enum { STRETCH_BYTES = 512 };

void add_whole_patch(struct message *message, uint64_t root_address, const char *now, size_t bytes) {
    MESSAGE_PUT(message, struct wire_patch, .root_address = root_address, .bytes = bytes, .has_mask = false);
    message_add_buffer(message, now, bytes);
}

/* A word of a mask has a bit for each of these bytes. */
enum { MASKED_BYTES = 64 };

static size_t mask_words(size_t bytes) {
    return (bytes + MASKED_BYTES - 1) / MASKED_BYTES;
}

static uint64_t differences(const char *before, const char *now, size_t bytes) {
    uint64_t mask = 0;
    size_t i = 0;
#ifdef __SSE2__
    for (; i + sizeof(__m128i) <= bytes; i += sizeof(__m128i)) {
        __m128i same =
            _mm_cmpeq_epi8(_mm_loadu_si128((const void *)(before + i)), _mm_loadu_si128((const void *)(now + i)));
        mask |= (uint64_t)(uint16_t)~_mm_movemask_epi8(same) << i;
    }
#endif
    for (; i < bytes; i++)
        mask |= (uint64_t)(before[i] != now[i]) << i;
    return mask;
}

static void add_masked_patch(struct message *message, uint64_t root_address, const char *before, const char *now,
                             size_t bytes) {
    MESSAGE_PUT(message, struct wire_patch, .root_address = root_address, .bytes = bytes, .has_mask = true);
    uint64_t *mask = message_add(message, mask_words(bytes) * sizeof *mask);
    for (size_t i = 0; i < bytes; i += MASKED_BYTES)
        *mask++ = differences(before + i, now + i, smaller(bytes - i, MASKED_BYTES));
    memcpy(message_add(message, bytes), now, bytes);
}

uint32_t add_patches(struct message *message, uint64_t root_address, const char *before, const char *now, size_t bytes,
                     bool are_exact) {
    uint32_t count = 0;
    for (size_t start = 0, end; start < bytes; start = end + STRETCH_BYTES) {
        for (end = start; end < bytes && memcmp(before + end, now + end, smaller(STRETCH_BYTES, bytes - end)) != 0;)
            end = smaller(end + STRETCH_BYTES, bytes);
        if (end == start)
            continue;
        size_t last = end;
        while (before[start] == now[start])
            start++;
        while (before[last - 1] == now[last - 1])
            last--;
        if (are_exact)
            add_masked_patch(message, root_address + start, before + start, now + start, last - start);
        else
            add_whole_patch(message, root_address + start, now + start, last - start);
        count++;
    }
    return count;
}

static void copy_marked(char *to, const char *from, uint64_t mask) {
    while (mask) {
        int first = __builtin_ctzll(mask);
        bool is_word = (mask >> first & UCHAR_MAX) == UCHAR_MAX;
        if (is_word)
            memcpy(to + first, from + first, CHAR_BIT);
        else
            to[first] = from[first];
        mask &= ~((uint64_t)(is_word ? UCHAR_MAX : 1) << first);
    }
}

void take_patch(struct message *message) {
    const struct wire_patch *patch = MESSAGE_TAKE(message, struct wire_patch, 1);
    char *place = (char *)(uintptr_t)patch->root_address;
    size_t bytes = patch->bytes;
    if (bytes > MOST_BYTES || is_no_address(patch->root_address))
        message_is_damaged(message);
    if (!patch->has_mask) {
        message_take_buffer(message, place, bytes);
        return;
    }
    const uint64_t *mask = MESSAGE_TAKE(message, uint64_t, mask_words(bytes));
    const char *now = MESSAGE_TAKE(message, char, bytes);
    if (bytes % MASKED_BYTES && mask[bytes / MASKED_BYTES] >> bytes % MASKED_BYTES)
        message_is_damaged(message);
    for (size_t i = 0; i < bytes; i += MASKED_BYTES)
        copy_marked(place + i, now + i, *mask++);
}
