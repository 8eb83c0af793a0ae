#include "marshal/patches.h"

#include <limits.h>

#include "marshal/wire.h"

/* A patch ends where this many bytes are as they were. */
enum { STRETCH_BYTES = 512 };

void add_whole_patch(struct letter *letter, uint64_t home, const char *now, size_t bytes) {
    LETTER_PUT(letter, struct wire_patch, home, bytes, false);
    letter_add_buffer(letter, now, bytes);
}

/* A bit for each of up to eight bytes that differs. */
static unsigned char differences(const char *before, const char *now, size_t bytes) {
    const uint64_t low_bits = UINT64_C(0x7f7f7f7f7f7f7f7f), gather = UINT64_C(0x0102040810204080);
    uint64_t a = 0, b = 0;
    if (bytes >= sizeof a)
        memcpy(&a, before, sizeof a), memcpy(&b, now, sizeof b);
    else
        memcpy(&a, before, bytes), memcpy(&b, now, bytes);
    uint64_t changed = ((((a ^ b) & low_bits) + low_bits) | (a ^ b)) & ~low_bits;
    return (unsigned char)((changed >> 7) * gather >> 56);
}

static void add_masked_patch(struct letter *letter, uint64_t home, const char *before, const char *now, size_t bytes) {
    LETTER_PUT(letter, struct wire_patch, home, bytes, true);
    unsigned char *mask = letter_add(letter, (bytes + CHAR_BIT - 1) / CHAR_BIT);
    for (size_t i = 0; i < bytes; i += CHAR_BIT) *mask++ = differences(before + i, now + i, bytes - i);
    memcpy(letter_add(letter, bytes), now, bytes);
}

uint32_t add_patches(struct letter *letter, uint64_t home, const char *before, const char *now, size_t bytes,
                     bool are_exact) {
    uint32_t count = 0;
    for (size_t start = 0, end; start < bytes; start = end + STRETCH_BYTES) {
        for (end = start; end < bytes && memcmp(before + end, now + end, smaller(STRETCH_BYTES, bytes - end)) != 0;)
            end = smaller(end + STRETCH_BYTES, bytes);
        if (end == start) continue;
        size_t last = end;
        while (before[start] == now[start]) start++;
        while (before[last - 1] == now[last - 1]) last--;
        if (are_exact)
            add_masked_patch(letter, home + start, before + start, now + start, last - start);
        else
            add_whole_patch(letter, home + start, now + start, last - start);
        count++;
    }
    return count;
}

void take_patch(struct letter *letter) {
    const struct wire_patch *patch = LETTER_TAKE(letter, struct wire_patch, 1);
    char *place = (char *)(uintptr_t)patch->home;
    size_t bytes = patch->bytes;
    if (bytes > MOST_BYTES || is_no_address(patch->home)) letter_is_damaged(letter);
    if (!patch->has_mask) {
        letter_take_buffer(letter, place, bytes);
        return;
    }
    const unsigned char *mask = LETTER_TAKE(letter, unsigned char, (bytes + CHAR_BIT - 1) / CHAR_BIT);
    const char *now = LETTER_TAKE(letter, char, bytes);
    for (size_t i = 0; i < bytes; i += CHAR_BIT) {
        unsigned bits = *mask++;
        if (bytes - i < CHAR_BIT && bits >> (bytes - i)) letter_is_damaged(letter);
        if (bits == UCHAR_MAX)
            memcpy(place + i, now + i, CHAR_BIT);
        else
            for (; bits; bits &= bits - 1) place[i + __builtin_ctz(bits)] = now[i + __builtin_ctz(bits)];
    }
}
