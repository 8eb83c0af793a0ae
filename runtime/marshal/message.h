/* A message: records that are each padded to eight bytes, and large buffers that follow from where they lie. */
#ifndef SPAR_MARSHAL_MESSAGE_H
#define SPAR_MARSHAL_MESSAGE_H

#include <stdbool.h>
#include <string.h>

#include "core/lists.h"
#include "core/sizes.h"

enum { WORD_BYTES = 8 };

/* Below this, a copy costs less than a message. */
enum { LEAST_ZERO_COPY_BYTES = 32 << 10 };

struct payload {
    void *start;
    size_t bytes;
};

struct message {
    char *bytes;
    size_t size, room;
    size_t position; /* of the reader */
    LIST_OF(struct payload) payloads;
    int sender; /* for a complaint */
};

void message_reserve(struct message *message, size_t size);
void message_release(struct message *message);

/* Ends the program. */
__attribute__((noreturn)) void message_is_damaged(const struct message *message);

/* The result is good until the next record is added. */
static inline void *message_add(struct message *message, size_t bytes) {
    size_t start = message->size, end = start + round_up(bytes, WORD_BYTES);
    if (end > message->room)
        message_reserve(message, 2 * end);
    message->size = end;
    if (bytes % WORD_BYTES)
        memset(message->bytes + end - WORD_BYTES, 0, WORD_BYTES);
    return message->bytes + start;
}

#define MESSAGE_PUT(message, type, ...) ((void)(*(type *)message_add(message, sizeof(type)) = (type){__VA_ARGS__}))

static inline void *message_take(struct message *message, size_t count, size_t size) {
    size_t start = message->position, bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > message->size - start)
        message_is_damaged(message);
    message->position += round_up(bytes, WORD_BYTES);
    return message->bytes + start;
}

#define MESSAGE_TAKE(message, type, count) ((type *)message_take(message, count, sizeof(type)))

static inline bool is_zero_copy(size_t bytes) {
    return bytes >= LEAST_ZERO_COPY_BYTES;
}

/* A large buffer is not copied, and must stay until the message has gone. */
void message_add_buffer(struct message *message, const void *start, size_t bytes);

/* Its counterpart.  A large buffer is filled only when the payloads have arrived. */
void message_take_buffer(struct message *message, void *start, size_t bytes);

/* Null is kept apart from the empty string.  The result is from malloc. */
void message_add_text(struct message *message, const char *text);
char *message_take_text(struct message *message);

#endif
