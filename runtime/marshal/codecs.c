#include "marshal/codecs.h"

#include "core/fatal.h"
#include "marshal/images.h"

enum { FIRST_ROOM = 256 };

uint64_t type_reference(const struct spar_type *type) {
    struct static_place place;
    return image_find(type, &place) ? place.reference : 0;
}

const struct spar_type *type_at(const struct letter *letter, uint64_t reference) {
    const struct spar_type *type = image_address(reference, sizeof *type);
    if (!type)
        letter_is_damaged(letter);
    return type;
}

static size_t pack(struct letter *letter, const struct spar_type *type, const void *value) {
    letter_reserve(letter, letter->size + FIRST_ROOM);
    size_t room = (letter->room - letter->size) & -(size_t)WORD_BYTES;
    size_t bytes = type->pack(value, letter->bytes + letter->size, room);
    if (bytes > MOST_BYTES)
        fatal("the pack function of a spar_codec asks for %zu bytes, which overflows", bytes);
    if (bytes > room) {
        letter_reserve(letter, 2 * (letter->size + bytes));
        if (type->pack(value, letter->bytes + letter->size, bytes) != bytes)
            fatal("the pack function of a spar_codec gave two sizes for one value; return the size that it needs");
    }
    memset(letter->bytes + letter->size + bytes, 0, -bytes % WORD_BYTES);
    letter->size += round_up(bytes, WORD_BYTES);
    return bytes;
}

void add_coded(struct letter *letter, struct wire_coded record, const struct spar_type *type, const void *value) {
    size_t header = letter->size;
    letter_add(letter, sizeof record);
    record.type = type_reference(type);
    record.bytes = value ? pack(letter, type, value) : 0;
    memcpy(letter->bytes + header, &record, sizeof record);
}

const struct wire_coded *take_coded(struct letter *letter, const struct spar_type **type) {
    const struct wire_coded *record = LETTER_TAKE(letter, struct wire_coded, 1);
    letter_take(letter, record->bytes, 1);
    *type = type_at(letter, record->type);
    if (!(*type)->unpack)
        letter_is_damaged(letter);
    return record;
}

void unpack_coded(const struct wire_coded *record, const struct spar_type *type, void *value) {
    type->unpack(memset(value, 0, type->size), record + 1, record->bytes);
}
