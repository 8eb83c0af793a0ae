/* The traversal finds regions.  Those that overlap or touch become one block, so that pointers into one array keep
   their distances. */
#include "marshal/serialize.h"

#include <stdlib.h>

#include "core/fatal.h"
#include "marshal/codecs.h"

enum { MOST_SORTED_BY_INSERTION = 16, STRING_SLACK_BYTES = 1024 };

/* Sending this much of a frame for nothing costs less than another block. */
enum { NEGLIGIBLE_BYTES = 32 };

/* The holder of constants, which every rank has. */
enum { UNSENT = -1 };

struct region {
    struct visit visit;
    struct wire_block extent;
    bool starts_allocation;
    int block;
    const struct spar_slot *slot; /* that leads here, or null */
};

static struct serializer *serializer_of(struct traversal *traversal) {
    return (struct serializer *)traversal;
}

bool is_followed(const struct map *uses, const struct spar_type *type, const struct spar_slot *slot) {
    if (!uses || !(slot->flags & SPAR_SLOT_MEMBER))
        return true;
    return map_get(uses, slot->key, 0) & SPAR_USE_NAMED || map_get(uses, type->key, 0) & SPAR_USE_OPENED;
}

static int add_region(struct serializer *serializer, struct visit visit, struct wire_block extent,
                      bool starts_allocation) {
    if (serializer->regions.count == INT32_MAX)
        fatal("an item or the state has more than %d objects", INT32_MAX);
    visit.holder = (int)serializer->regions.count;
    extent.root_address = (uintptr_t)visit.start;
    struct region *region = LIST_GROW(&serializer->regions);
    region->visit = visit;
    region->extent = extent;
    region->starts_allocation = starts_allocation;
    region->slot = NULL;
    if (!extent.is_unset)
        traversal_add(&serializer->traversal, visit);
    return visit.holder;
}

static int compare_with_block(const void *key, const void *element) {
    const struct wire_block *wanted = key, *block = element;
    return wanted->root_address < block->root_address
               ? -1
               : wanted->root_address + wanted->bytes > block->root_address + block->bytes;
}

/* Nobody looks for changes in a block of the state that is only read. */
static bool is_in_state(const struct serializer *serializer, const struct spar_slot *slot, const char *start,
                        size_t bytes) {
    if (!serializer->state.count)
        return false;
    struct wire_block wanted = {.root_address = (uintptr_t)start, .bytes = bytes};
    const struct wire_block *found =
        bsearch(&wanted, serializer->state.items, serializer->state.count, sizeof wanted, compare_with_block);
    return found && (found->is_writable || slot->flags & SPAR_SLOT_CONST || !serializer->state_may_change);
}

static struct wire_block describe_target(const struct serializer *serializer, const struct spar_slot *slot, char *start,
                                         size_t bytes, const struct memory *memory) {
    struct wire_block extent = {.bytes = bytes, .detail = bytes, .is_writable = !(slot->flags & SPAR_SLOT_CONST)};
    extent.alignment = (uint32_t)alignment_for_copy(start, bytes, memory);
    if (memory->kind == MEMORY_FRAME) {
        extent.place = PLACE_FRAME;
    } else if (memory->kind == MEMORY_STATIC && memory->place.is_programs && serializer->is_for_state) {
        extent.place = PLACE_STATIC;
        extent.detail = memory->place.reference;
    } else if (memory->kind == MEMORY_HEAP && start == memory->block.start && extent.is_writable &&
               (slot->count ? !(slot->flags & SPAR_SLOT_VIEW)
                            : bytes > slot->element->size || !is_plain(slot->element))) {
        extent.detail = memory->block.size; /* a stage may fill the spare room, and raise the count */
    }
    return extent;
}

/* Code that indexes a `char *` and never looks for its end takes it for an array, which may be all that is there.  Code
   that stores in a string may lengthen it. */
static struct reach measure_characters(struct serializer *serializer, const struct spar_slot *slot, char *start,
                                       const struct memory *memory) {
    size_t uses = slot->key && serializer->uses ? map_get(serializer->uses, slot->key, 0) : 0;
    struct spar_slot taken = *slot;
    if (uses & SPAR_USE_INDEXED && !(uses & SPAR_USE_SCANNED))
        taken.kind = SPAR_SLOT_REST;
    struct reach reach = measure(&serializer->traversal, &taken, start, memory, false);
    if (uses & SPAR_USE_STORED)
        reach.count = reach.bytes =
            readable_bytes(&serializer->traversal, start, reach.bytes + STRING_SLACK_BYTES, memory);
    return reach;
}

/* Nothing shows what later nodes do with a pointer that has no length, so its whole block goes. */
static void reach_whole_block(struct serializer *serializer, const struct spar_slot *slot, size_t bytes,
                              struct reach *reach) {
    size_t count = bytes / slot->element->size;
    if (is_plain(slot->element))
        *reach = (struct reach){.count = count, .bytes = bytes, .is_unknown = false};
    else if (count > 1 && reach->bytes == slot->element->size)
        serializer->obstacle = slot->name;
}

/* Returns the link's target, and may change its value. */
static int follow(struct serializer *serializer, const struct spar_slot *slot, struct wire_link *link) {
    char *start = (char *)(uintptr_t)link->value;
    struct memory memory;
    locate(&serializer->traversal, start, &memory);
    if (memory.kind == MEMORY_GONE)
        return UNFOLLOWED;
    bool is_constant = memory.kind == MEMORY_STATIC && !memory.place.is_writable;
    if (is_constant)
        link->value = memory.place.reference;
    if (slot->kind == SPAR_SLOT_CODE || slot->kind == SPAR_SLOT_STUCK)
        return is_constant ? IN_IMAGE : UNFOLLOWED;
    if (is_constant && is_plain(slot->element))
        return IN_IMAGE;

    struct reach reach = slot->kind == SPAR_SLOT_STRING ? measure_characters(serializer, slot, start, &memory)
                                                        : measure(&serializer->traversal, slot, start, &memory, false);
    bool starts_allocation = memory.kind == MEMORY_HEAP && start == memory.block.start;
    if (!serializer->uses && starts_allocation && !slot->count && slot->kind == SPAR_SLOT_POINTER)
        reach_whole_block(serializer, slot, memory.block.size, &reach);
    struct visit visit = {.start = start, .type = slot->element, .count = reach.count, .holder = UNSENT};
    if (is_constant) {
        traversal_add(&serializer->traversal, visit);
        return IN_IMAGE;
    }
    if (is_in_state(serializer, slot, start, reach.bytes))
        return IN_STATE;
    struct wire_block extent = describe_target(serializer, slot, start, reach.bytes, &memory);
    if (reach.is_unknown || (link->holder == UNSENT && extent.place != PLACE_STATIC))
        serializer->obstacle = slot->name;
    int number = add_region(serializer, visit, extent, starts_allocation);
    serializer->regions.items[number].slot = slot;
    return number;
}

static void meet_pointer(struct traversal *traversal, const struct spar_type *type, const struct spar_slot *slot,
                         int holder) {
    struct serializer *serializer = serializer_of(traversal);
    char *place = traversal->scope.holder + slot->offset;
    struct wire_link link = {
        .holder = holder, .target = UNFOLLOWED, .offset = (uintptr_t)place, .value = (uintptr_t)read_pointer(place)};
    if (is_no_address(link.value))
        return;
    if (is_followed(serializer->uses, type, slot))
        link.target = follow(serializer, slot, &link);
    if (holder != UNSENT)
        LIST_APPEND(&serializer->links, link);
}

static void meet_coded(struct traversal *traversal, const struct spar_type *type, char *value, int holder) {
    struct serializer *serializer = serializer_of(traversal);
    if (holder == UNSENT)
        return;
    size_t *is_known = map_at(&traversal->seen, (uintptr_t)value, 0);
    if (!*is_known)
        LIST_APPEND(&serializer->coded, (struct visit){.start = value, .type = type, .count = 1, .holder = holder});
    *is_known = true;
}

void serialize_begin(struct serializer *serializer, bool is_for_state, char *frame, size_t frame_bytes, char *context) {
    serializer->traversal.meet_pointer = meet_pointer;
    serializer->traversal.meet_coded = meet_coded;
    traversal_begin(&serializer->traversal, frame, frame_bytes, context);
    serializer->is_for_state = is_for_state;
    serializer->obstacle = NULL;
    serializer->is_flat = !is_for_state;
    serializer->regions.count = serializer->sorted.count = serializer->links.count = serializer->coded.count =
        serializer->blocks.count = 0;
    if (is_for_state)
        serializer->state.count = serializer->traversal.mapped_high = 0;
}

void serialize_variable(struct serializer *serializer, const struct spar_live_variable *variable) {
    struct visit visit = place_variable(&serializer->traversal, variable);
    struct wire_block extent = {.bytes = visit.count * visit.type->size,
                                .place = PLACE_FRAME,
                                .is_writable = (variable->flags & SPAR_LIVE_WRITTEN) != 0,
                                .is_unset = (variable->flags & SPAR_LIVE_UNSET) != 0};
    if (is_plain(visit.type) && extent.bytes <= NEGLIGIBLE_BYTES)
        extent.is_unset = false;
    serializer->is_flat &= is_plain(visit.type) && !(variable->flags & SPAR_LIVE_IN_CONTEXT);
    if (variable->flags & SPAR_LIVE_IN_CONTEXT) {
        extent.place = PLACE_CONTEXT;
        extent.detail = (uint64_t)(visit.start - serializer->traversal.scope.context);
    } else if (serializer->is_for_state) {
        extent.is_writable = false; /* the frame is only a sample */
    }
    add_region(serializer, visit, extent, false);
}

void serialize_global(struct serializer *serializer, void *address, const struct spar_type *type) {
    struct static_place place;
    if (!image_find(address, &place))
        return;
    struct wire_block extent = {.bytes = element_bytes(type, address, &serializer->traversal.scope),
                                .detail = place.reference,
                                .place = PLACE_STATIC,
                                .is_writable = true};
    add_region(serializer, (struct visit){.start = address, .type = type, .count = 1, .holder = 0}, extent, false);
}

static int compare_regions(const void *first, const void *second) {
    const struct region *a = *(struct region *const *)first, *b = *(struct region *const *)second;
    return (a->extent.root_address > b->extent.root_address) - (a->extent.root_address < b->extent.root_address);
}

static void sort_regions(struct serializer *serializer) {
    LIST_EACH (region, &serializer->regions)
        LIST_APPEND(&serializer->sorted, region);
    struct region **sorted = serializer->sorted.items;
    if (serializer->sorted.count > MOST_SORTED_BY_INSERTION) {
        qsort(sorted, serializer->sorted.count, sizeof *sorted, compare_regions);
        return;
    }
    for (size_t i = 1; i < serializer->sorted.count; i++) {
        struct region *region = sorted[i];
        size_t place = i;
        for (; place && sorted[place - 1]->extent.root_address > region->extent.root_address; place--)
            sorted[place] = sorted[place - 1];
        sorted[place] = region;
    }
}

static bool joins(const struct wire_block *block, const struct region *region) {
    uint64_t end = block->root_address + block->bytes, start = region->extent.root_address;
    if (start < end || start == block->root_address)
        return true;
    if (block->place != region->extent.place || block->is_unset != region->extent.is_unset)
        return false;
    return block->place == PLACE_FRAME && !block->is_unset ? start - end <= NEGLIGIBLE_BYTES
                                                           : start == end && !region->starts_allocation;
}

static void form_blocks(struct serializer *serializer) {
    sort_regions(serializer);
    struct wire_block *block = NULL;
    LIST_EACH (each, &serializer->sorted) {
        const struct wire_block *extent = &(*each)->extent;
        if (block && joins(block, *each)) {
            uint64_t offset = extent->root_address - block->root_address;
            block->bytes = larger(block->bytes, offset + extent->bytes);
            block->is_writable |= extent->is_writable;
            block->is_unset &= extent->is_unset;
            block->alignment = (uint32_t)larger(block->alignment, extent->alignment);
            if (block->place == PLACE_HEAP)
                block->detail = larger(block->detail, offset + extent->detail);
        } else {
            *(block = LIST_GROW(&serializer->blocks)) = *extent;
        }
        (*each)->block = (int)serializer->blocks.count - 1;
    }
}

static int block_of(const struct serializer *serializer, int region) {
    return region < 0 ? region : serializer->regions.items[region].block;
}

static uint64_t offset_in(const struct serializer *serializer, int block, uint64_t address) {
    return address - serializer->blocks.items[block].root_address;
}

/* An array that many pointers lead to is listed for each; the receiver walks it once. */
static uint32_t write_regions(const struct serializer *serializer, struct message *message) {
    uint32_t count = 0;
    LIST_EACH (region, &serializer->regions) {
        if (is_plain(region->visit.type) || !region->extent.is_writable || !region->visit.count)
            continue;
        MESSAGE_PUT(message, struct wire_region, .block = (uint64_t)region->block,
                    .offset = offset_in(serializer, region->block, region->extent.root_address),
                    .count = region->visit.count, .type = type_reference(region->visit.type));
        count++;
    }
    return count;
}

static void write_blocks(const struct serializer *serializer, uint64_t shift, struct message *message) {
    MESSAGE_PUT(message, struct wire_archive, .frame = (uintptr_t)serializer->traversal.scope.frame + shift,
                .blocks = (uint32_t)serializer->blocks.count, .links = (uint32_t)serializer->links.count, .regions = 0,
                .coded = (uint32_t)serializer->coded.count);
    LIST_EACH (block, &serializer->blocks) {
        struct wire_block *sent = memcpy(message_add(message, sizeof *block), block, sizeof *block);
        sent->root_address = block->root_address + shift;
        if (!block->is_unset)
            message_add_buffer(message, (char *)(uintptr_t)(block->root_address + shift), block->bytes);
    }
}

bool serialize_again(const struct serializer *serializer, const char *frame, struct message *message) {
    if (serializer->is_flat)
        write_blocks(serializer, (uintptr_t)frame - (uintptr_t)serializer->traversal.scope.frame, message);
    return serializer->is_flat;
}

bool serialize_end(struct serializer *serializer, struct message *message) {
    traversal_walk(&serializer->traversal);
    if (serializer->obstacle)
        return false;
    form_blocks(serializer);
    size_t header = message->size;
    write_blocks(serializer, 0, message);
    if (serializer->is_for_state)
        LIST_EACH (block, &serializer->blocks)
            if (block->place == PLACE_HEAP || block->place == PLACE_STATIC)
                LIST_APPEND(&serializer->state, *block);
    LIST_EACH (link, &serializer->links) {
        int holder = block_of(serializer, link->holder);
        MESSAGE_PUT(message, struct wire_link, .holder = holder, .target = block_of(serializer, link->target),
                    .offset = offset_in(serializer, holder, link->offset), .value = link->value);
    }
    uint32_t regions = write_regions(serializer, message);
    ((struct wire_archive *)(message->bytes + header))->regions = regions;
    LIST_EACH (coded, &serializer->coded) {
        int holder = block_of(serializer, coded->holder);
        add_coded(
            message,
            (struct wire_coded){.holder = holder, .offset = offset_in(serializer, holder, (uintptr_t)coded->start)},
            coded->type, coded->start);
    }
    return true;
}

static bool is_owned(const struct region *region) {
    return region->starts_allocation && region->extent.is_writable;
}

static bool is_given_already(const struct region *region) {
    struct heap_block block;
    return heap_find(region->visit.start, &block) && block.flags & HEAP_HELD;
}

/* A string may be a literal or an argument of the program, whatever its type says. */
bool transfer_ownership(struct serializer *serializer, block_list *given) {
    int owned_block = -1;
    for (size_t i = 0; i < serializer->sorted.count; i++) {
        const struct region *region = serializer->sorted.items[i];
        if (!region->slot || !region->extent.is_writable)
            continue;
        if (is_owned(region))
            owned_block = region->block;
        bool is_unowned = region->block != owned_block && region->slot->kind != SPAR_SLOT_STRING;
        if (is_unowned || (is_owned(region) && is_given_already(region)))
            serializer->obstacle = region->slot->name;
    }
    if (serializer->obstacle)
        return false;
    LIST_EACH (value, &serializer->coded)
        if (value->type->release && serializer->regions.items[value->holder].extent.is_writable)
            value->type->release(value->start);
    LIST_EACH (region, &serializer->regions) {
        if (!is_owned(region) || is_given_already(region))
            continue;
        heap_hold(region->visit.start);
        LIST_APPEND(given, region->visit.start);
    }
    return true;
}

void serializer_release(struct serializer *serializer) {
    traversal_release(&serializer->traversal);
    free(serializer->state.items);
    free(serializer->regions.items);
    free(serializer->sorted.items);
    free(serializer->links.items);
    free(serializer->coded.items);
    free(serializer->blocks.items);
}
