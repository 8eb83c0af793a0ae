#include "marshal/deserialize.h"

#include <assert.h>
#include <stdlib.h>

#include "marshal/codecs.h"

static char *within(const struct message *message, char *start, size_t size, uint64_t offset, uint64_t bytes) {
    if (!start || offset > size || bytes > size - offset)
        message_is_damaged(message);
    return start + offset;
}

static char *find_room(const struct message *message, const struct wire_block *wire, const struct archive *archive,
                       const struct destination *destination) {
    switch (wire->place) {
    case PLACE_FRAME:
        return within(message, archive->frame, archive->frame_bytes, wire->root_address - archive->wire.frame,
                      wire->bytes);
    case PLACE_CONTEXT:
        return within(message, archive->context, destination->context_bytes, wire->detail, wire->bytes);
    case PLACE_STATIC:
        return within(message, image_address(wire->detail, wire->bytes), 0, 0, 0);
    default:
        if (wire->place != PLACE_HEAP || wire->bytes > wire->detail || wire->detail > MOST_BYTES ||
            __builtin_popcount(wire->alignment) != 1)
            message_is_damaged(message);
        char *start = heap_allocate(lead_of(wire) + wire->detail, wire->alignment);
        heap_hold(start);
        return start + lead_of(wire);
    }
}

static void deserialize_block(struct write_back_log *log, const struct archive *archive,
                              const struct destination *destination) {
    struct message *message = log->message;
    const struct wire_block *wire = MESSAGE_TAKE(message, struct wire_block, 1);
    size_t bytes = wire->bytes;
    bool is_writable = wire->is_writable && log->tracks_writes;
    char *local = find_room(message, wire, archive, destination), *received = NULL, *replaced = NULL;
    if (wire->place == PLACE_STATIC && log->restores_statics)
        replaced = memcpy(heap_allocate(bytes, 1), local, bytes);
    if (!wire->is_unset && is_zero_copy(bytes))
        message_take_buffer(message, received = is_writable ? heap_allocate(bytes, 1) : local, bytes);
    else if (!wire->is_unset)
        received = message_take(message, bytes, 1);
    struct local_block *block = LIST_GROW(&log->blocks);
    block->wire = *wire;
    block->wire.is_writable = is_writable;
    block->local = local;
    block->received = received;
    block->replaced = replaced;
    block->grown = bytes;
}

static char *in_block(const struct write_back_log *log, const struct archive *archive, int64_t number, uint64_t offset,
                      uint64_t bytes) {
    if (number < 0 || number >= archive->wire.blocks)
        message_is_damaged(log->message);
    const struct local_block *block = &log->blocks.items[archive->first_block + (size_t)number];
    return within(log->message, block->local, block->wire.bytes, offset, bytes);
}

struct archive *deserialize(struct write_back_log *log, struct destination destination) {
    struct message *message = log->message;
    struct archive *archive = LIST_GROW(&log->archives);
    *archive = (struct archive){.wire = *MESSAGE_TAKE(message, struct wire_archive, 1),
                                .frame = destination.frame,
                                .context = destination.context,
                                .frame_bytes = destination.frame_bytes,
                                .first_block = log->blocks.count,
                                .first_value = log->values.count};
    for (uint32_t i = 0; i < archive->wire.blocks; i++)
        deserialize_block(log, archive, &destination);
    archive->position = message->position;
    message_take(message, archive->wire.links, sizeof(struct wire_link));
    for (uint32_t i = 0; i < archive->wire.regions; i++) {
        const struct wire_region *region = MESSAGE_TAKE(message, struct wire_region, 1);
        uint64_t bytes;
        if (__builtin_mul_overflow(region->count, type_at(message, region->type)->size, &bytes))
            message_is_damaged(message);
        in_block(log, archive, (int64_t)region->block, region->offset, bytes);
    }
    for (uint32_t i = 0; i < archive->wire.coded; i++) {
        struct local_value value = {0};
        value.record = take_coded(message, &value.type);
        value.local = in_block(log, archive, value.record->holder, value.record->offset, value.type->size);
        LIST_APPEND(&log->values, value);
    }
    return archive;
}

void add_unset_block(struct write_back_log *log, char *local, uint64_t root_address, size_t bytes) {
    assert(log->archives.count > 0);
    struct wire_block wire = {
        .root_address = root_address, .bytes = bytes, .place = PLACE_FRAME, .is_writable = true, .is_unset = true};
    LIST_APPEND(&log->blocks, (struct local_block){.wire = wire, .local = local, .grown = bytes});
    log->archives.items[log->archives.count - 1].wire.blocks++;
}

/* The last block that starts at or before the address: the state's are in order. */
static uint64_t find_in_state(const struct write_back_log *log, const struct write_back_log *state,
                              uint64_t root_address) {
    size_t low = 0, high = state ? state->blocks.count : 0;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        if (state->blocks.items[middle].wire.root_address <= root_address)
            low = middle;
        else
            high = middle;
    }
    if (!high)
        message_is_damaged(log->message);
    const struct local_block *block = &state->blocks.items[low];
    return (uintptr_t)within(log->message, block->local, block->wire.bytes, root_address - block->wire.root_address, 0);
}

uint64_t link_target(const struct write_back_log *log, const struct archive *archive,
                     const struct write_back_log *state, const struct wire_link *link) {
    switch (link->target) {
    case UNFOLLOWED:
        return link->value | AWAY_BITS;
    case BESIDE:
        return link_target(log, archive, state, link - 1) + link->value;
    case IN_STATE:
        return find_in_state(log, state, link->value);
    case IN_IMAGE:
        return (uintptr_t)within(log->message, image_address(link->value, 0), 0, 0, 0);
    default:
        in_block(log, archive, link->target, 0, 0);
        uint64_t root_address = log->blocks.items[archive->first_block + (size_t)link->target].wire.root_address;
        return (uintptr_t)in_block(log, archive, link->target, link->value - root_address, 0);
    }
}

void open_archive(struct write_back_log *log, struct archive *archive, const struct write_back_log *state) {
    for (size_t i = 0; i < archive->wire.blocks; i++) {
        const struct local_block *block = &log->blocks.items[archive->first_block + i];
        if (block->wire.is_unset)
            memset(block->local, 0, block->wire.bytes);
        else if (block->received != block->local)
            memcpy(block->local, block->received, block->wire.bytes);
    }
    const struct wire_link *links = (const struct wire_link *)(log->message->bytes + archive->position);
    for (const struct wire_link *link = links; link < links + archive->wire.links; link++)
        write_pointer(in_block(log, archive, link->holder, link->offset, sizeof(void *)),
                      link_target(log, archive, state, link));
    for (size_t i = 0; i < archive->wire.coded; i++) {
        struct local_value *value = &log->values.items[archive->first_value + i];
        value->first_block = log->unpacked.count;
        heap_start_log(&log->unpacked);
        unpack_coded(value->record, value->type, value->local);
        heap_end_log(value->first_block);
        value->end_block = log->unpacked.count;
    }
}

void write_back_log_adopt(struct write_back_log *log) {
    assert(!log->tracks_writes);
    LIST_EACH (start, &log->unpacked)
        heap_release_hold(*start, false);
    LIST_EACH (block, &log->blocks)
        if (block->wire.place == PLACE_HEAP)
            heap_release_hold(block->local - lead_of(&block->wire), false);
    log->archives.count = log->blocks.count = log->values.count = log->unpacked.count = 0;
}

void write_back_log_clear(struct write_back_log *log) {
    LIST_EACH (start, &log->unpacked)
        heap_release_hold(*start, true);
    LIST_EACH (start, &log->given)
        heap_release_hold(*start, true);
    LIST_EACH (block, &log->blocks) {
        if (block->replaced) {
            memcpy(block->local, block->replaced, block->wire.bytes);
            free(block->replaced);
        }
        if (!block->wire.is_unset && is_zero_copy(block->wire.bytes) && block->received != block->local)
            free(block->received);
        if (block->wire.place == PLACE_HEAP)
            heap_release_hold(block->local - lead_of(&block->wire), true);
    }
    log->archives.count = log->blocks.count = log->values.count = 0;
    log->unpacked.count = log->given.count = 0;
}

void write_back_log_release(struct write_back_log *log) {
    free(log->archives.items);
    free(log->blocks.items);
    free(log->values.items);
    free(log->unpacked.items);
    free(log->given.items);
}
