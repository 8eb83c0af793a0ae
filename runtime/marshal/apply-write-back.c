#include <stdlib.h>

#include "marshal/codecs.h"
#include "marshal/patches.h"
#include "marshal/serialize.h"

struct span_of_bytes {
    char *start, *end;
};

/* A write-back whose last records are yet to be acted on. */
struct pending_write_back {
    const struct wire_write_back *header;
    size_t position;
    size_t first_fresh;
};

static void take_fresh(struct write_back_list *write_backs, struct message *message) {
    const struct wire_fresh *fresh = MESSAGE_TAKE(message, struct wire_fresh, 1);
    if (fresh->bytes > fresh->room || fresh->room > MOST_BYTES)
        message_is_damaged(message);
    char *start = heap_allocate(fresh->room, fresh->alignment);
    LIST_APPEND(&write_backs->fresh, (struct span_of_bytes){start, start + fresh->room});
    message_take_buffer(message, start, fresh->bytes);
}

void read_write_back(struct write_back_list *write_backs, struct message *message) {
    const struct wire_write_back *header = MESSAGE_TAKE(message, struct wire_write_back, 1);
    size_t first_fresh = write_backs->fresh.count;
    for (uint32_t i = 0; i < header->fresh; i++)
        take_fresh(write_backs, message);
    for (uint32_t i = 0; i < header->patches; i++)
        take_patch(message);
    if (!header->links && !header->coded && !header->frees)
        return;
    LIST_APPEND(
        &write_backs->write_backs,
        (struct pending_write_back){.header = header, .position = message->position, .first_fresh = first_fresh});
    message_take(message, header->links, sizeof(struct wire_link));
    for (uint32_t i = 0; i < header->coded; i++)
        take_coded(message, &(const struct spar_type *){NULL});
    message_take(message, header->frees, sizeof(uint64_t));
}

/* Of `bytes` that a link or a coded value names. */
static char *address_in(const struct write_back_list *write_backs, const struct pending_write_back *pending,
                        const struct message *message, int32_t block, uint64_t offset, size_t bytes) {
    if (block == ON_ROOT)
        return (char *)(uintptr_t)offset;
    char *address = block == IN_IMAGE ? image_address(offset, bytes) : NULL;
    if (block >= 0 && (uint32_t)block < pending->header->fresh) {
        const struct span_of_bytes *fresh = &write_backs->fresh.items[pending->first_fresh + (size_t)block];
        size_t room = (size_t)(fresh->end - fresh->start);
        if (offset <= room && bytes <= room - offset)
            address = fresh->start + offset;
    }
    if (!address)
        message_is_damaged(message);
    return address;
}

static void apply_one(const struct write_back_list *write_backs, const struct pending_write_back *pending,
                      struct message *message) {
    message->position = pending->position;
    for (uint32_t i = 0; i < pending->header->links; i++) {
        const struct wire_link *link = MESSAGE_TAKE(message, struct wire_link, 1);
        write_pointer(address_in(write_backs, pending, message, link->holder, link->offset, sizeof(void *)),
                      (uintptr_t)address_in(write_backs, pending, message, link->target, link->value, 0));
    }
    for (uint32_t i = 0; i < pending->header->coded; i++) {
        const struct spar_type *type;
        const struct wire_coded *coded = take_coded(message, &type);
        char *value = address_in(write_backs, pending, message, coded->holder, coded->offset, type->size);
        if (coded->change != CODED_NEW && type->release)
            type->release(value);
        if (coded->change != CODED_RELEASED)
            unpack_coded(coded, type, value);
    }
    for (uint32_t i = 0; i < pending->header->frees; i++)
        free((void *)(uintptr_t)*MESSAGE_TAKE(message, uint64_t, 1));
}

void apply_write_backs(struct write_back_list *write_backs, struct message *message) {
    LIST_EACH (pending, &write_backs->write_backs)
        apply_one(write_backs, pending, message);
    write_backs->write_backs.count = write_backs->fresh.count = 0;
}
