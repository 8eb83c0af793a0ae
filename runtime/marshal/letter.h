/* A message: records that are each padded to eight bytes, and large buffers that follow from where they lie. */
#ifndef SPAR_MARSHAL_LETTER_H
#define SPAR_MARSHAL_LETTER_H

#include <stdbool.h>
#include <string.h>

#include "core/lists.h"
#include "core/sizes.h"

enum { WORD_BYTES = 8 };

/* Below this, a copy costs less than a message. */
enum { LEAST_ANNEX_BYTES = 32 << 10 };

struct annex {
    void *start;
    size_t bytes;
};

struct letter {
    char *bytes;
    size_t size, room;
    size_t position; /* of the reader */
    LIST_OF(struct annex) annexes;
    int sender; /* for a complaint */
};

void letter_reserve(struct letter *letter, size_t size);
void letter_release(struct letter *letter);

/* Ends the program. */
_Noreturn void letter_is_damaged(const struct letter *letter);

/* The result is good until the next record is added. */
static inline void *letter_add(struct letter *letter, size_t bytes) {
    size_t start = letter->size, end = start + round_up(bytes, WORD_BYTES);
    if (end > letter->room)
        letter_reserve(letter, 2 * end);
    letter->size = end;
    if (bytes % WORD_BYTES)
        memset(letter->bytes + end - WORD_BYTES, 0, WORD_BYTES);
    return letter->bytes + start;
}

#define LETTER_PUT(letter, type, ...) ((void)(*(type *)letter_add(letter, sizeof(type)) = (type){__VA_ARGS__}))

static inline void *letter_take(struct letter *letter, size_t count, size_t size) {
    size_t start = letter->position, bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > letter->size - start)
        letter_is_damaged(letter);
    letter->position += round_up(bytes, WORD_BYTES);
    return letter->bytes + start;
}

#define LETTER_TAKE(letter, type, count) ((type *)letter_take(letter, count, sizeof(type)))

static inline bool is_annexed(size_t bytes) {
    return bytes >= LEAST_ANNEX_BYTES;
}

/* A large buffer is not copied, and must stay until the letter has gone. */
void letter_add_buffer(struct letter *letter, const void *start, size_t bytes);

/* Its counterpart.  A large buffer is filled only when the annexes have arrived. */
void letter_take_buffer(struct letter *letter, void *start, size_t bytes);

/* Null is kept apart from the empty string.  The result is from malloc. */
void letter_add_text(struct letter *letter, const char *text);
char *letter_take_text(struct letter *letter);

#endif
