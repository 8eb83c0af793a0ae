/* Pointers in deserialized blocks are first given the values that they would have on the root, so that a comparison
   with the bytes that came finds every change.  A pointer that the root cannot know yet becomes a link. */
#include <stdlib.h>

#include "core/fatal.h"
#include "marshal/codecs.h"
#include "marshal/deserialize.h"
#include "marshal/patches.h"

enum { MOST_UNSORTED_BLOCKS = 8 };

/* Memory that the part has allocated, or a copy of some that stays here. */
struct fresh {
    char *start;
    struct wire_fresh sent;
    bool is_given;
};

struct rewrite {
    char *place;
    uint64_t value;
};

/* A visit's holder numbers fresh blocks from 0 up, and deserialized ones from -1 down. */
static int local_holder(size_t number) {
    return -1 - (int)number;
}

static struct write_back_writer *writer_of(struct traversal *traversal) {
    return (struct write_back_writer *)traversal;
}

static struct local_block *first_block(const struct write_back_writer *writer) {
    return writer->log->blocks.items + writer->archive->first_block;
}

static struct local_block *block_of(const struct write_back_writer *writer, int holder) {
    return first_block(writer) + (-1 - holder);
}

static uint64_t root_address_of(const struct local_block *block, const char *local) {
    return block->wire.root_address + (uint64_t)(local - block->local);
}

static size_t room_of(const struct local_block *block) {
    return block->wire.place == PLACE_HEAP ? block->wire.detail : block->wire.bytes;
}

static bool is_freed(const struct local_block *block) {
    return block->wire.place == PLACE_HEAP && !lead_of(&block->wire) && heap_was_freed(block->local);
}

static int compare_blocks(const void *first, const void *second) {
    const struct local_block *a = *(struct local_block *const *)first, *b = *(struct local_block *const *)second;
    return (a->local > b->local) - (a->local < b->local);
}

void index_blocks(block_index *index, const struct write_back_log *log, const struct archive *archive) {
    index->count = 0;
    for (size_t i = 0; i < archive->wire.blocks; i++)
        LIST_APPEND(index, &log->blocks.items[archive->first_block + i]);
    if (index->count > MOST_UNSORTED_BLOCKS)
        qsort(index->items, index->count, sizeof *index->items, compare_blocks);
}

/* Prefers a block that the address lies in to one that it lies just past. */
static struct local_block *find_block(const block_index *index, const char *address) {
    size_t low = 0, high = index ? index->count : 0;
    while (high - low > MOST_UNSORTED_BLOCKS) {
        size_t middle = (low + high) / 2;
        if (index->items[middle]->local <= address)
            low = middle;
        else
            high = middle;
    }
    struct local_block *found = NULL;
    for (; low < high; low++) {
        struct local_block *block = index->items[low];
        if (address >= block->local && address <= block->local + room_of(block) &&
            (!found || block->local > found->local))
            found = block;
    }
    return found;
}

/* The part may have raised a count, or put pointers into elements that it has added. */
static void enter_local(struct write_back_writer *writer, const struct spar_slot *slot, char *start,
                        struct local_block *block) {
    if (!block->wire.is_writable || slot->flags & SPAR_SLOT_VIEW || is_freed(block))
        return;
    size_t offset = (size_t)(start - block->local), left = room_of(block) - offset, size = slot->element->size;
    size_t count = slot->count ? slot_count(slot, &writer->traversal.scope) : 1, bytes = count * size;
    if (count == 1 && size <= left)
        bytes = element_bytes(slot->element, start, &writer->traversal.scope);
    if (bytes > left && (!slot->count && size > left))
        return;
    if (bytes > left)
        fatal(
            "a stage has raised the spar_len of '%s' to %zu bytes, past the %zu that were sent; make it count all the "
            "room that the stage may use",
            slot->name, bytes, left);
    block->grown = larger(block->grown, offset + bytes);
    traversal_add(&writer->traversal, (struct visit){.start = start,
                                                     .type = slot->element,
                                                     .count = count,
                                                     .holder = local_holder((size_t)(block - first_block(writer)))});
}

static bool was_given(const struct write_back_writer *writer, const char *start) {
    size_t number = map_get(&writer->fresh_numbers, (uintptr_t)start, 0);
    return number && writer->fresh.items[number - 1].is_given;
}

/* Without a stated length the whole allocation goes, since the part has made it for this item. */
static void enter_fresh(struct write_back_writer *writer, const struct spar_slot *slot, char *start,
                        const struct memory *memory, struct wire_link *link) {
    bool is_given =
        memory->kind == MEMORY_HEAP && (!(memory->block.flags & HEAP_HELD) || was_given(writer, memory->block.start));
    char *base = is_given ? memory->block.start : start;
    size_t *number = map_at(&writer->fresh_numbers, (uintptr_t)base, 0);
    bool is_new = !*number;
    if (is_new) {
        LIST_APPEND(
            &writer->fresh,
            (struct fresh){.start = base, .sent = {.room = is_given ? memory->block.size : 0}, .is_given = is_given});
        *number = writer->fresh.count;
        if (is_given)
            heap_hold(base); /* another item that points there gets a copy */
    }
    link->target = (int32_t)*number - 1;
    link->value = (uint64_t)(start - base);
    struct wire_fresh *sent = &writer->fresh.items[link->target].sent;
    struct reach reach = measure(&writer->traversal, slot, start, memory, slot->flags & SPAR_SLOT_VIEW);
    bool has_no_length = !slot->count && slot->kind == SPAR_SLOT_POINTER && is_plain(slot->element);
    if (has_no_length && memory->kind == MEMORY_HEAP)
        reach.bytes = (size_t)(memory->end - start);
    else if (has_no_length && slot->element->size == 1)
        fatal("a stage has set '%s' to bytes that are not from malloc; give it a spar_len, or make the stage local",
              slot->name);
    bool is_stated = slot->count && !(slot->flags & SPAR_SLOT_VIEW);
    sent->bytes = larger(sent->bytes, is_given && !is_stated ? sent->room : link->value + reach.bytes);
    sent->room = larger(sent->room, sent->bytes);
    sent->alignment = alignment_for_copy(base, sent->bytes, memory);
    /* Most blocks are met once, and need no second table.  One that is met again is walked just once more. */
    struct visit visit = {.start = start, .type = slot->element, .count = reach.count, .holder = link->target};
    if (is_new && !is_plain(visit.type))
        LIST_APPEND(&writer->traversal.visits, visit);
    else
        traversal_add(&writer->traversal, visit);
}

/* Sets the link's target and value. */
static void trace(struct write_back_writer *writer, const struct spar_slot *slot, char *start, struct wire_link *link) {
    bool has_elements = slot->kind != SPAR_SLOT_CODE && slot->kind != SPAR_SLOT_STUCK;
    struct local_block *block = find_block(&writer->own, start);
    const struct local_block *in_state = find_block(writer->state, start);
    if (block && !(in_state && in_state->local == start)) {
        if (has_elements)
            enter_local(writer, slot, start, block);
        link->value = root_address_of(block, start);
        return;
    }
    struct memory memory;
    if (!in_state)
        locate(&writer->traversal, start, &memory);
    if (in_state)
        link->value = root_address_of(in_state, start);
    else if (memory.kind == MEMORY_FRAME)
        link->value = writer->archive->wire.frame + (uint64_t)(start - writer->archive->frame);
    else if (memory.kind == MEMORY_STATIC && (memory.place.is_programs || !memory.place.is_writable || !has_elements)) {
        link->target = IN_IMAGE;
        link->value = memory.place.reference;
    } else if (memory.kind != MEMORY_GONE && has_elements)
        enter_fresh(writer, slot, start, &memory, link);
    else if (memory.kind != MEMORY_GONE)
        fatal("a stage has set '%s', which cannot travel; give it a spar_len, or make the stage local", slot->name);
}

static void keep_distance(struct write_back_writer *writer, const struct spar_slot *slot, const char *value,
                          struct wire_link *link) {
    const char *before = read_pointer(writer->traversal.scope.holder + slot[-1].offset);
    if (is_no_address((uintptr_t)before))
        return;
    link->target = writer->last_link.target;
    link->value = writer->last_link.value + (uint64_t)(value - before);
    if (link->target >= 0)
        writer->fresh.items[link->target].sent.room = larger(writer->fresh.items[link->target].sent.room, link->value);
}

static void place_in(const struct write_back_writer *writer, int holder, const char *local, int32_t *block,
                     uint64_t *offset) {
    *block = holder < 0 ? ON_ROOT : holder;
    *offset = holder < 0 ? root_address_of(block_of(writer, holder), local)
                         : (uint64_t)(local - writer->fresh.items[holder].start);
}

static void meet_pointer(struct traversal *traversal, const struct spar_type *type, const struct spar_slot *slot,
                         int holder) {
    (void)type;
    struct write_back_writer *writer = writer_of(traversal);
    char *place = traversal->scope.holder + slot->offset, *value = read_pointer(place);
    struct wire_link link = {.target = ON_ROOT, .value = (uintptr_t)value};
    if (is_away(link.value))
        link.value &= ~AWAY_BITS;
    else if (is_no_address(link.value))
        return;
    else if (slot->kind == SPAR_SLOT_BESIDE)
        keep_distance(writer, slot, value, &link);
    else
        trace(writer, slot, value, &link);
    writer->last_link = link;
    place_in(writer, holder, place, &link.holder, &link.offset);
    if (holder < 0 && link.target == ON_ROOT)
        LIST_APPEND(&writer->rewrites, (struct rewrite){.place = place, .value = link.value});
    else
        LIST_APPEND(&writer->links, link);
}

static void meet_coded(struct traversal *traversal, const struct spar_type *type, char *value, int holder) {
    size_t *is_known = map_at(&traversal->seen, (uintptr_t)value, 0);
    if (!*is_known)
        LIST_APPEND(&writer_of(traversal)->values,
                    (struct visit){.start = value, .type = type, .count = 1, .holder = holder});
    *is_known = true;
}

static const struct wire_link *received_links(const struct write_back_writer *writer) {
    return (const struct wire_link *)(writer->log->message->bytes + writer->archive->position);
}

static void traversal_archive(struct write_back_writer *writer, const struct write_back_options *how) {
    const struct archive *archive = writer->archive;
    const struct wire_region *regions = (const struct wire_region *)(received_links(writer) + archive->wire.links);
    writer->traversal.meet_pointer = meet_pointer;
    writer->traversal.meet_coded = meet_coded;
    traversal_begin(&writer->traversal, archive->frame, archive->frame_bytes, archive->context);
    for (const struct wire_region *region = regions; region < regions + archive->wire.regions; region++) {
        const struct local_block *block = first_block(writer) + region->block;
        if (!block->wire.is_writable || is_freed(block))
            continue;
        struct visit visit = {.start = block->local + region->offset,
                              .type = type_at(writer->log->message, region->type),
                              .count = region->count,
                              .holder = local_holder(region->block)};
        traversal_add(&writer->traversal, visit);
    }
    for (size_t i = 0; i < how->extra_count; i++) {
        struct visit visit = how->extra[i];
        visit.holder = local_holder(archive->wire.blocks - how->extra_count + i);
        traversal_add(&writer->traversal, visit);
    }
    if (!writer->traversal.visits.count)
        return;
    index_blocks(&writer->own, writer->log, archive);
    traversal_walk(&writer->traversal);
}

/* Coded values */

static struct local_value *first_value(const struct write_back_writer *writer) {
    return writer->log->values.items + writer->archive->first_value;
}

static uint32_t pack_values(struct write_back_writer *writer, struct message *packed) {
    struct map *numbers = &writer->fresh_numbers;
    for (size_t i = 0; i < writer->archive->wire.coded; i++)
        *map_at(numbers, (uintptr_t)first_value(writer)[i].local, 1) = i + 1;
    uint32_t count = 0;
    LIST_EACH (value, &writer->values) {
        size_t number = map_get(numbers, (uintptr_t)value->start, 1), start = packed->size;
        struct local_value *wire = number ? first_value(writer) + number - 1 : NULL;
        struct wire_coded record = {.change = wire ? CODED_REPLACED : CODED_NEW};
        place_in(writer, value->holder, value->start, &record.holder, &record.offset);
        add_coded(packed, record, value->type, value->start);
        const struct wire_coded *made = (const struct wire_coded *)(packed->bytes + start);
        if (wire)
            wire->is_packed = true;
        if (wire && made->bytes == wire->record->bytes && !memcmp(made + 1, wire->record + 1, made->bytes))
            packed->size = start;
        else
            count++;
    }
    LIST_EACH (value, &writer->values) {
        bool is_ours = value->holder < 0 || writer->fresh.items[value->holder].is_given;
        if (is_ours && value->type->release)
            value->type->release(value->start);
    }
    return count;
}

/* A value that the part could only read, or whose holder it freed, was used up if any of its memory is gone. */
static uint32_t release_values(struct write_back_writer *writer, struct message *packed) {
    uint32_t count = 0;
    for (size_t number = 0; number < writer->archive->wire.coded; number++) {
        const struct local_value *value = first_value(writer) + number;
        const struct local_block *block = first_block(writer) + value->record->holder;
        bool is_used_up = false;
        for (size_t i = value->first_block; i < value->end_block; i++)
            is_used_up |= heap_was_freed(writer->log->unpacked.items[i]);
        if (!value->is_packed && is_used_up) {
            add_coded(packed,
                      (struct wire_coded){.holder = ON_ROOT,
                                          .change = CODED_RELEASED,
                                          .offset = root_address_of(block, value->local),
                                          .type = 0,
                                          .bytes = 0},
                      value->type, NULL);
            count++;
        } else if (!value->is_packed && !is_freed(block) && value->type->release) {
            value->type->release(value->local);
        }
        if (block->wire.is_writable && !is_freed(block))
            memcpy(value->local, block->received + value->record->offset, value->type->size);
    }
    return count;
}

/* The reply */

static void restore_pointers(struct write_back_writer *writer, const struct write_back_options *how) {
    const struct wire_link *links = received_links(writer);
    for (const struct wire_link *link = links; link < links + writer->archive->wire.links; link++) {
        const struct local_block *block = first_block(writer) + link->holder;
        if (!block->wire.is_writable || is_freed(block))
            continue;
        char *place = block->local + link->offset;
        if ((uintptr_t)read_pointer(place) == link_target(writer->log, writer->archive, how->state, link))
            memcpy(place, block->received + link->offset, sizeof(uintptr_t));
    }
    LIST_EACH (rewrite, &writer->rewrites)
        write_pointer(rewrite->place, rewrite->value);
}

static uint32_t write_patches(const struct local_block *block, bool is_exact, struct message *reply) {
    size_t compared = block->wire.is_unset ? 0 : block->wire.bytes;
    uint32_t count = add_patches(reply, block->wire.root_address, block->received, block->local, compared,
                                 is_exact && block->wire.place != PLACE_FRAME);
    if (block->grown == compared)
        return count;
    add_whole_patch(reply, block->wire.root_address + compared, block->local + compared, block->grown - compared);
    return count + 1;
}

void write_back(struct write_back_writer *writer, struct write_back_log *log, const struct archive *archive,
                const struct write_back_options *how, struct message *reply) {
    writer->log = log;
    writer->archive = archive;
    writer->state = how->state_index;
    writer->fresh.count = writer->links.count = writer->rewrites.count = writer->values.count = 0;
    if (writer->fresh_numbers.count)
        map_clear(&writer->fresh_numbers);
    traversal_archive(writer, how);
    struct message packed = {0};
    struct wire_write_back counts = {.fresh = (uint32_t)writer->fresh.count, .links = (uint32_t)writer->links.count};
    counts.coded = pack_values(writer, &packed);
    counts.coded += release_values(writer, &packed);
    restore_pointers(writer, how);

    size_t header = reply->size;
    message_add(reply, sizeof counts);
    LIST_EACH (fresh, &writer->fresh) {
        *(struct wire_fresh *)message_add(reply, sizeof fresh->sent) = fresh->sent;
        message_add_buffer(reply, fresh->start, fresh->sent.bytes);
        if (fresh->is_given)
            LIST_APPEND(&log->given, fresh->start);
    }
    const struct local_block *blocks = first_block(writer), *end = blocks + archive->wire.blocks;
    for (const struct local_block *block = blocks; block < end; block++)
        if (block->wire.is_writable && !is_freed(block))
            counts.patches += write_patches(block, how->is_exact, reply);
    LIST_EACH (link, &writer->links)
        *(struct wire_link *)message_add(reply, sizeof *link) = *link;
    if (packed.size)
        memcpy(message_add(reply, packed.size), packed.bytes, packed.size);
    if (packed.bytes)
        message_release(&packed);
    for (const struct local_block *block = blocks; block < end; block++)
        if (is_freed(block)) {
            MESSAGE_PUT(reply, uint64_t, block->wire.root_address);
            counts.frees++;
        }
    memcpy(reply->bytes + header, &counts, sizeof counts);
}
