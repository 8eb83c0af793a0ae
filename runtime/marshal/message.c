#include "marshal/message.h"

#include <stdint.h>
#include <stdlib.h>

#include "core/fatal.h"
#include "core/sanitizer.h"
#include "marshal/heap.h"

void message_reserve(struct message *message, size_t size) {
    if (size <= message->room)
        return;
    message->bytes = realloc(message->bytes, size);
    if (!message->bytes)
        fatal("out of memory for a message of %zu bytes", size);
    message->room = size;
}

void message_release(struct message *message) {
    free(message->bytes);
    free(message->payloads.items);
    *message = (struct message){0};
}

void message_is_damaged(const struct message *message) {
    fatal("a message from rank %d failed its length check; the network or that rank's memory is corrupt",
          message->sender);
}

void message_add_buffer(struct message *message, const void *start, size_t bytes) {
    if (is_zero_copy(bytes))
        LIST_APPEND(&message->payloads, (struct payload){(void *)start, bytes});
    else
        copy_racing_bytes(message_add(message, bytes), start, bytes);
}

void message_take_buffer(struct message *message, void *start, size_t bytes) {
    if (is_zero_copy(bytes))
        LIST_APPEND(&message->payloads, (struct payload){start, bytes});
    else
        memcpy(start, message_take(message, bytes, 1), bytes);
}

void message_add_text(struct message *message, const char *text) {
    uint64_t bytes = text ? strlen(text) + 1 : 0;
    MESSAGE_PUT(message, uint64_t, bytes);
    if (text)
        memcpy(message_add(message, bytes), text, bytes);
}

char *message_take_text(struct message *message) {
    uint64_t bytes = *MESSAGE_TAKE(message, uint64_t, 1);
    const char *text = MESSAGE_TAKE(message, char, bytes);
    if (bytes && text[bytes - 1])
        message_is_damaged(message);
    return bytes ? memcpy(heap_allocate(bytes, 1), text, bytes) : NULL;
}
