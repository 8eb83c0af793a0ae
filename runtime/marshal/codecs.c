#include "marshal/codecs.h"

#include "core/fatal.h"
#include "marshal/images.h"

enum { FIRST_ROOM = 256 };

uint64_t type_reference(const struct spar_type *type) {
    struct static_place place;
    return image_find(type, &place) ? place.reference : 0;
}

const struct spar_type *type_at(const struct message *message, uint64_t reference) {
    const struct spar_type *type = image_address(reference, sizeof *type);
    if (!type)
        message_is_damaged(message);
    return type;
}

static size_t pack(struct message *message, const struct spar_type *type, const void *value) {
    message_reserve(message, message->size + FIRST_ROOM);
    size_t room = (message->room - message->size) & -(size_t)WORD_BYTES;
    size_t bytes = type->pack(value, message->bytes + message->size, room);
    if (bytes > MOST_BYTES)
        fatal("the pack function of a spar_codec asks for %zu bytes, which overflows", bytes);
    if (bytes > room) {
        message_reserve(message, 2 * (message->size + bytes));
        if (type->pack(value, message->bytes + message->size, bytes) != bytes)
            fatal("the pack function of a spar_codec gave two sizes for one value; return the size that it needs");
    }
    memset(message->bytes + message->size + bytes, 0, -bytes % WORD_BYTES);
    message->size += round_up(bytes, WORD_BYTES);
    return bytes;
}

void add_coded(struct message *message, struct wire_coded record, const struct spar_type *type, const void *value) {
    size_t header = message->size;
    message_add(message, sizeof record);
    record.type = type_reference(type);
    record.bytes = value ? pack(message, type, value) : 0;
    memcpy(message->bytes + header, &record, sizeof record);
}

const struct wire_coded *take_coded(struct message *message, const struct spar_type **type) {
    const struct wire_coded *record = MESSAGE_TAKE(message, struct wire_coded, 1);
    message_take(message, record->bytes, 1);
    *type = type_at(message, record->type);
    if (!(*type)->unpack)
        message_is_damaged(message);
    return record;
}

void unpack_coded(const struct wire_coded *record, const struct spar_type *type, void *value) {
    type->unpack(memset(value, 0, type->size), record + 1, record->bytes);
}
