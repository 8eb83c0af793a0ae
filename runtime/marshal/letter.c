#include "marshal/letter.h"

#include <stdint.h>
#include <stdlib.h>

#include "core/fatal.h"
#include "core/sanitizer.h"
#include "marshal/heap.h"

void letter_reserve(struct letter *letter, size_t size) {
    if (size <= letter->room)
        return;
    letter->bytes = realloc(letter->bytes, size);
    if (!letter->bytes)
        fatal("out of memory for a message of %zu bytes", size);
    letter->room = size;
}

void letter_release(struct letter *letter) {
    free(letter->bytes);
    free(letter->annexes.items);
    *letter = (struct letter){0};
}

void letter_is_damaged(const struct letter *letter) {
    fatal("a message from rank %d failed its length check; the network or that rank's memory is corrupt",
          letter->sender);
}

void letter_add_buffer(struct letter *letter, const void *start, size_t bytes) {
    if (is_annexed(bytes))
        LIST_APPEND(&letter->annexes, (struct annex){(void *)start, bytes});
    else
        copy_racing_bytes(letter_add(letter, bytes), start, bytes);
}

void letter_take_buffer(struct letter *letter, void *start, size_t bytes) {
    if (is_annexed(bytes))
        LIST_APPEND(&letter->annexes, (struct annex){start, bytes});
    else
        memcpy(start, letter_take(letter, bytes, 1), bytes);
}

void letter_add_text(struct letter *letter, const char *text) {
    uint64_t bytes = text ? strlen(text) + 1 : 0;
    LETTER_PUT(letter, uint64_t, bytes);
    if (text)
        memcpy(letter_add(letter, bytes), text, bytes);
}

char *letter_take_text(struct letter *letter) {
    uint64_t bytes = *LETTER_TAKE(letter, uint64_t, 1);
    const char *text = LETTER_TAKE(letter, char, bytes);
    if (bytes && text[bytes - 1])
        letter_is_damaged(letter);
    return bytes ? memcpy(heap_allocate(bytes, 1), text, bytes) : NULL;
}
