/* The traversal finds regions.  Those that overlap or touch become one block, so that pointers into one array keep
   their distances. */
#include "marshal/serialize.h"

#include <stdlib.h>
#include <sys/param.h>

#include "core/fatal.h"
#include "marshal/codecs.h"
#include "spar/abi-cxx-ranks.h"

enum { MOST_SORTED_BY_INSERTION = 16, STRING_SLACK_BYTES = 1024 };

/* Sending this much of a frame for nothing costs less than another block. */
enum { NEGLIGIBLE_BYTES = 32 };

/* An item takes no larger object along for a pointer into the middle of it. */
enum { MOST_ENCLOSING_BYTES = 64 << 20 };

/* The holder of constants, which every rank has. */
enum { UNSENT = -1 };

struct region {
    struct visit visit;
    struct wire_block extent;
    bool starts_allocation;
    bool is_loose;     /* the bytes around another region, which may not all be meant for the part */
    bool is_measured;  /* its distance from other such regions counts */
    bool may_be_freed; /* a pointer leads to it, and it may be the start of a block from malloc */
    bool is_vector;    /* all the elements of a std::vector */
    bool needs_vector; /* only one around it can tell its enclosing object */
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
    region->is_loose = region->is_measured = region->may_be_freed = region->is_vector = region->needs_vector = false;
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

static const struct wire_block *find_block(const struct wire_block *blocks, size_t count, const char *start,
                                           size_t bytes) {
    struct wire_block wanted = {.root_address = (uintptr_t)start, .bytes = bytes};
    return count ? bsearch(&wanted, blocks, count, sizeof wanted, compare_with_block) : NULL;
}

/* Nobody looks for changes in a block of the state that is only read. */
static bool may_serve(const struct serializer *serializer, const struct wire_block *block,
                      const struct spar_slot *slot) {
    return block && (block->is_writable || slot->flags & SPAR_SLOT_CONST || !serializer->state_may_change);
}

static bool is_in_state(const struct serializer *serializer, const struct spar_slot *slot, const char *start,
                        size_t bytes) {
    return may_serve(serializer, find_block(serializer->state.items, serializer->state.count, start, bytes), slot);
}

/* The state's memory is gone after the run, so such a constant must never be made to point there. */
static size_t own_constant_at(const struct serializer *serializer, const char *start, const struct memory *memory) {
    bool may_be_one = serializer->is_for_state && memory->kind == MEMORY_STATIC && memory->place.is_writable;
    return may_be_one && serializer->find_own_constant ? serializer->find_own_constant(start) : 0;
}

static struct wire_block describe_target(const struct serializer *serializer, const struct spar_slot *slot, char *start,
                                         size_t bytes, const struct memory *memory) {
    struct wire_block extent = {.bytes = bytes, .detail = bytes, .is_writable = !(slot->flags & SPAR_SLOT_CONST)};
    extent.alignment = (uint32_t)alignment_for_copy(start, bytes, memory);
    if (memory->kind == MEMORY_FRAME) {
        extent.place = PLACE_FRAME;
    } else if (memory->kind == MEMORY_STATIC && memory->place.is_programs && serializer->is_for_state &&
               !own_constant_at(serializer, start, memory)) {
        extent.place = PLACE_STATIC;
        extent.detail = memory->place.reference;
    } else if (memory->kind == MEMORY_HEAP && start == memory->block.start && extent.is_writable &&
               (slot->count ? !(slot->flags & SPAR_SLOT_VIEW)
                            : bytes > slot->element->size || !is_plain(slot->element))) {
        extent.detail = memory->block.size; /* a stage may fill the spare room, and raise the count */
    }
    return extent;
}

/* Code that stores in a string may lengthen it. */
static struct reach measure_target(struct serializer *serializer, const struct spar_slot *slot, size_t uses,
                                   char *start, const struct memory *memory) {
    struct reach reach = measure(&serializer->traversal, slot, start, memory, false);
    if (slot->kind == SPAR_SLOT_STRING && uses & SPAR_USE_STORED)
        reach.count = reach.bytes =
            readable_bytes(&serializer->traversal, start, reach.bytes + STRING_SLACK_BYTES, memory);
    return reach;
}

/* Enclosing objects */

bool is_unbounded(const struct spar_slot *slot, size_t uses) {
    bool has_no_length = !slot->count && (slot->kind == SPAR_SLOT_POINTER || slot->kind == SPAR_SLOT_STRING);
    return has_no_length && uses & (slot->kind == SPAR_SLOT_STRING ? SPAR_USE_UNBOUNDED | SPAR_USE_GROWN
                                                                   : SPAR_USE_UNBOUNDED | SPAR_USE_INDEXED);
}

static struct object_bounds bounds_of(const struct region *region) {
    return (struct object_bounds){.start = region->visit.start, .end = region->visit.start + region->extent.bytes};
}

/* The variable that the address lies in, or else all between its neighbours. */
static struct object_bounds find_in_frame(const struct serializer *serializer, const char *address) {
    char *frame = serializer->traversal.scope.frame;
    struct object_bounds found = {.start = frame, .end = frame + serializer->traversal.frame_bytes};
    LIST_EACH (region, &serializer->regions) {
        if (region->slot || region->is_loose)
            break; /* the variables come first */
        if (region->extent.place != PLACE_FRAME)
            continue;
        struct object_bounds variable = bounds_of(region);
        if (address >= variable.start && address < variable.end)
            return variable;
        leave_out(&found, address, variable);
    }
    return found;
}

static bool find_object(struct serializer *serializer, char *address, const struct memory *memory,
                        struct object_bounds *found) {
    if (memory->kind == MEMORY_FRAME) {
        *found = find_in_frame(serializer, address);
        return true;
    }
    if (!find_enclosing_object(&serializer->objects, address, memory, found))
        return false;
    char *context = serializer->traversal.scope.context;
    leave_out(found, address, (struct object_bounds){.start = context, .end = context + serializer->context_bytes});
    return true;
}

/* Adds the bytes around the region with this number, which keep its place among them. */
static void add_loose_region(struct serializer *serializer, int inner, struct object_bounds bounds) {
    static const struct spar_type byte = {.size = 1};
    const struct region *region = &serializer->regions.items[inner];
    size_t bytes = (size_t)(bounds.end - bounds.start), lead = (size_t)(region->visit.start - bounds.start);
    struct wire_block extent = region->extent;
    extent.bytes = bytes;
    struct memory any = {.kind = MEMORY_OTHER};
    extent.alignment = (uint32_t)larger(alignment_for_copy(bounds.start, bytes, &any),
                                        alignment_for_copy(region->visit.start, bytes, &any));
    extent.detail = extent.place == PLACE_STATIC ? extent.detail - lead : bytes;
    if (!serializer->is_for_state && lead && bytes > MOST_ENCLOSING_BYTES)
        serializer->obstacle = region->slot->name;
    bool starts_allocation = region->starts_allocation && !lead;
    int number = add_region(serializer, (struct visit){.start = bounds.start, .type = &byte, .count = bytes}, extent,
                            starts_allocation);
    serializer->regions.items[number].is_loose = true;
}

/* Elements with pointers cannot be taken along, since nothing says which of them are in use.  So there must be just
   the one. */
static bool may_hold_more(const struct spar_slot *slot, const char *start, const struct memory *memory,
                          struct object_bounds object) {
    size_t size = slot->element->size;
    return !is_flexible(slot->element) && memory->kind != MEMORY_OTHER && memory->kind != MEMORY_FRAME &&
           (size_t)(object.end - start) >= 2 * size && (size_t)(object.end - object.start) % size == 0;
}

static const struct wire_block *loose_block_at(const struct serializer *serializer, const char *start, size_t bytes) {
    return find_block(serializer->loose_state.items, serializer->loose_state.count, start, bytes);
}

/* An item's pointer into an enclosing object of the state may use that copy only if no other part needs the memory
   meanwhile. */
static bool is_in_loose_state(const struct serializer *serializer, const struct spar_slot *slot, const char *start,
                              size_t bytes) {
    return slot->flags & SPAR_SLOT_STEADY && is_plain(slot->element) &&
           may_serve(serializer, loose_block_at(serializer, start, bytes), slot);
}

/* With a copy of its own, it has lost its distance from the state's pointers, and they do not see its writes. */
static bool needs_loose_state(const struct serializer *serializer, const struct spar_slot *slot, size_t uses,
                              const char *start, size_t bytes) {
    const struct wire_block *block = loose_block_at(serializer, start, bytes);
    bool may_be_written = serializer->state_may_change && !(slot->flags & SPAR_SLOT_CONST);
    return block && ((may_be_written && block->is_writable) || uses & (SPAR_USE_MEASURED | SPAR_USE_COMPARED));
}

static const struct wire_block *vector_at(const struct serializer *serializer, const char *start, size_t bytes) {
    return find_block(serializer->vectors.items, serializer->vectors.count, start, bytes);
}

static int compare_blocks(const void *first, const void *second) {
    const struct wire_block *a = first, *b = second;
    return (a->root_address > b->root_address) - (a->root_address < b->root_address);
}

static void list_vectors(struct serializer *serializer) {
    LIST_EACH (region, &serializer->regions)
        if (region->is_vector && region->extent.place != PLACE_FRAME)
            LIST_APPEND(&serializer->vectors, region->extent);
    if (serializer->vectors.count)
        qsort(serializer->vectors.items, serializer->vectors.count, sizeof *serializer->vectors.items, compare_blocks);
    LIST_EACH (region, &serializer->regions)
        if (region->needs_vector && !vector_at(serializer, region->visit.start, 0))
            serializer->obstacle = region->slot->name;
}

/* Fills the gaps between pointers into one object whose distance counts.  The state's have their whole objects, since
   any item may point there. */
static void join_measured_regions(struct serializer *serializer) {
    size_t count = serializer->regions.count, measured = 0;
    LIST_EACH (region, &serializer->regions)
        measured += region->is_measured;
    if (measured < (serializer->is_for_state ? 1 : 2))
        return;
    struct map first_in_object = {0};
    for (size_t i = 0; i < count; i++) {
        const struct region *region = &serializer->regions.items[i];
        if (!region->is_measured || region->extent.place == PLACE_FRAME)
            continue;
        struct memory memory;
        struct object_bounds object, own = bounds_of(region);
        locate(&serializer->traversal, own.start, &memory);
        if (!find_object(serializer, own.start, &memory, &object)) {
            if (!region->slot->count && !vector_at(serializer, own.start, 0))
                serializer->obstacle = region->slot->name;
            continue;
        }
        size_t *first = map_at(&first_in_object, (uintptr_t)object.start, 0);
        if (*first && !serializer->is_for_state) {
            char *other = serializer->regions.items[*first - 1].visit.start;
            add_loose_region(serializer, (int)i,
                             (struct object_bounds){.start = MIN(own.start, other), .end = MAX(own.start, other)});
        } else if (!*first && serializer->is_for_state) {
            add_loose_region(serializer, (int)i, object);
        }
        if (!*first)
            *first = i + 1;
    }
    map_release(&first_in_object);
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

/* Pointers */

static size_t uses_of_slot(const struct serializer *serializer, const struct spar_slot *slot) {
    if (!serializer->uses)
        return serializer->takes_objects && is_plain(slot->element) ? SPAR_USE_UNBOUNDED : 0;
    return slot->key ? map_get(serializer->uses, slot->key, 0) : 0;
}

/* One from before the process joined the others. */
static bool may_be_unseen_block(struct serializer *serializer, const char *start, const struct memory *memory) {
    return memory->kind == MEMORY_OTHER && (uintptr_t)start % MALLOC_ALIGNMENT == 0 &&
           !is_on_callers_stack(&serializer->objects, start);
}

/* A vector of the state says what the heap cannot: that a pointer is its end, and which object is around a pointer into
   a block from before main. */
static bool is_in_states_vector(const struct serializer *serializer, const struct spar_slot *slot, size_t uses,
                                const char *start, size_t bytes, const struct memory *memory) {
    const struct wire_block *around = vector_at(serializer, start, bytes);
    if (around)
        return memory->kind == MEMORY_OTHER && is_plain(slot->element) && may_serve(serializer, around, slot);
    const struct wire_block *before = vector_at(serializer, start, 0);
    bool starts_allocation = memory->kind == MEMORY_HEAP && start == memory->block.start;
    return before && (uintptr_t)start == before->root_address + before->bytes && !starts_allocation &&
           uses & (SPAR_USE_COMPARED | SPAR_USE_MEASURED) && may_serve(serializer, before, slot);
}

/* Adds the memory that a pointer leads to, unless the state has it.  Returns the link's target. */
static int add_target(struct serializer *serializer, const struct spar_slot *slot, size_t uses, struct visit visit,
                      size_t bytes, const struct memory *memory) {
    bool takes_object = is_unbounded(slot, uses), needs_vector = false;
    if (is_in_loose_state(serializer, slot, visit.start, bytes) ||
        is_in_states_vector(serializer, slot, uses, visit.start, bytes, memory))
        return IN_STATE;
    struct object_bounds object = {0};
    if (takes_object && !is_plain(slot->element)) {
        if (find_object(serializer, visit.start, memory, &object) && may_hold_more(slot, visit.start, memory, object))
            serializer->obstacle = slot->name;
        takes_object = false;
    } else if (takes_object && !find_object(serializer, visit.start, memory, &object)) {
        needs_vector = serializer->is_for_state;
        if (!needs_vector)
            serializer->obstacle = slot->name;
        takes_object = false;
    }
    if (takes_object ? is_in_state(serializer, slot, object.start, (size_t)(object.end - object.start))
                     : is_in_state(serializer, slot, visit.start, bytes))
        return IN_STATE;
    if (needs_loose_state(serializer, slot, uses, visit.start, bytes))
        serializer->obstacle = slot->name;
    if (takes_object)
        bytes = smaller(bytes, (size_t)(object.end - visit.start));

    bool starts_allocation = memory->kind == MEMORY_HEAP && visit.start == memory->block.start;
    int number =
        add_region(serializer, visit, describe_target(serializer, slot, visit.start, bytes, memory), starts_allocation);
    struct region *region = &serializer->regions.items[number];
    region->slot = slot;
    region->needs_vector = needs_vector;
    region->is_measured = uses & SPAR_USE_MEASURED;
    region->may_be_freed = starts_allocation || may_be_unseen_block(serializer, visit.start, memory);
    if (takes_object)
        add_loose_region(serializer, number, object);
    return number;
}

/* Each rank has its own copy of the state, where an item does not see what earlier ones have written elsewhere. */
static bool is_forbidden_alias(const struct serializer *serializer, const struct spar_slot *slot) {
    return serializer->forbids_aliases && serializer->state_may_change && slot->key &&
           !map_get(&serializer->state_keys, slot->key, 0);
}

/* Returns the link's target, and may change its value. */
static int follow(struct serializer *serializer, const struct spar_slot *slot, struct wire_link *link) {
    char *start = (char *)(uintptr_t)link->value;
    struct memory memory;
    locate(&serializer->traversal, start, &memory);
    if (memory.kind == MEMORY_GONE)
        return UNFOLLOWED;
    if (own_constant_at(serializer, start, &memory) == SPAR_USE_MADE_AT_START) {
        link->value = memory.place.reference;
        return IN_IMAGE;
    }
    bool is_constant = memory.kind == MEMORY_STATIC && !memory.place.is_writable;
    if (is_constant)
        link->value = memory.place.reference;
    if (slot->kind == SPAR_SLOT_CODE || slot->kind == SPAR_SLOT_STUCK)
        return is_constant ? IN_IMAGE : UNFOLLOWED;
    if (is_constant && is_plain(slot->element))
        return IN_IMAGE;

    size_t uses = uses_of_slot(serializer, slot);
    struct reach reach = measure_target(serializer, slot, uses, start, &memory);
    bool starts_allocation = memory.kind == MEMORY_HEAP && start == memory.block.start;
    if (!serializer->uses && starts_allocation && !slot->count && slot->kind == SPAR_SLOT_POINTER)
        reach_whole_block(serializer, slot, memory.block.size, &reach);
    struct visit visit = {.start = start, .type = slot->element, .count = reach.count, .holder = UNSENT};
    if (is_constant) {
        traversal_add(&serializer->traversal, visit);
        return IN_IMAGE;
    }
    int target = add_target(serializer, slot, uses, visit, reach.bytes, &memory);
    if (target == IN_STATE && is_forbidden_alias(serializer, slot))
        serializer->obstacle = slot->name;
    if (target != IN_STATE && (reach.is_unknown || (link->holder == UNSENT &&
                                                    serializer->regions.items[target].extent.place != PLACE_STATIC)))
        serializer->obstacle = slot->name;
    return target;
}

/* The copy gets room up to the pointer. */
static void keep_distance(struct serializer *serializer, const struct spar_slot *slot, struct wire_link *link) {
    const char *before = read_pointer(serializer->traversal.scope.holder + slot[-1].offset);
    if (is_no_address((uintptr_t)before) || link->holder == UNSENT)
        return;
    const struct wire_link *first = &serializer->links.items[serializer->links.count - 1];
    while (first->target == BESIDE)
        first--;
    struct wire_block *extent = first->target >= 0 ? &serializer->regions.items[first->target].extent : NULL;
    if (extent && extent->place == PLACE_HEAP && link->value - extent->root_address <= MOST_BYTES)
        extent->detail = larger(extent->detail, link->value - extent->root_address);
    if (extent)
        serializer->regions.items[first->target].is_vector = true;
    link->target = BESIDE;
    link->value -= (uintptr_t)before;
}

static void meet_pointer(struct traversal *traversal, const struct spar_type *type, const struct spar_slot *slot,
                         int holder) {
    struct serializer *serializer = serializer_of(traversal);
    char *place = traversal->scope.holder + slot->offset;
    struct wire_link link = {
        .holder = holder, .target = UNFOLLOWED, .offset = (uintptr_t)place, .value = (uintptr_t)read_pointer(place)};
    if (is_no_address(link.value))
        return;
    if (slot->kind == SPAR_SLOT_BESIDE)
        keep_distance(serializer, slot, &link);
    else if (is_followed(serializer->uses, type, slot))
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
        serializer->state.count = serializer->loose_state.count = serializer->vectors.count =
            serializer->traversal.mapped_high = 0;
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
    if (!image_find(address, &place) || !place.is_writable)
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
    /* A copy that may be freed must start its own allocation. */
    LIST_EACH (region, &serializer->regions) {
        block = &serializer->blocks.items[region->block];
        if (region->may_be_freed && region->extent.root_address == block->root_address)
            block->alignment = (uint32_t)smaller(block->alignment, alignment_of_address(block->root_address));
    }
}

/* The same for two pointers of the state.  A loose region follows the one that it encloses. */
static void check_state_for_aliases(struct serializer *serializer) {
    const struct spar_slot *furthest = NULL;
    uint64_t end = 0;
    map_clear(&serializer->state_keys);
    for (size_t i = 0; i < serializer->sorted.count; i++) {
        const struct region *region = serializer->sorted.items[i], *pointed = region;
        while (pointed->is_loose)
            pointed--;
        const struct spar_slot *slot = pointed->slot;
        if (!slot || !slot->key)
            continue;
        *map_at(&serializer->state_keys, slot->key, 0) = true;
        bool is_writable = serializer->blocks.items[region->block].is_writable;
        if (region->extent.root_address < end && slot->key != furthest->key && is_writable)
            serializer->obstacle = slot->name;
        if (region->extent.root_address + region->extent.bytes > end) {
            end = region->extent.root_address + region->extent.bytes;
            furthest = slot;
        }
    }
}

/* Lists what later archives may lead into. */
static void list_state(struct serializer *serializer) {
    int last_block = -1, last_loose_block = -1;
    for (size_t i = 0; i < serializer->sorted.count; i++) {
        const struct region *region = serializer->sorted.items[i];
        struct wire_block block = serializer->blocks.items[region->block];
        if (block.place != PLACE_HEAP && block.place != PLACE_STATIC)
            continue;
        if (region->is_loose) {
            if (region->block != last_loose_block)
                LIST_APPEND(&serializer->loose_state, block);
            last_loose_block = region->block;
            continue;
        }
        struct wire_block *last =
            region->block == last_block ? &serializer->state.items[serializer->state.count - 1] : NULL;
        block.root_address = region->extent.root_address;
        block.bytes = region->extent.bytes;
        if (last && block.root_address <= last->root_address + last->bytes)
            last->bytes = larger(last->bytes, block.root_address + block.bytes - last->root_address);
        else
            LIST_APPEND(&serializer->state, block);
        last_block = region->block;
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
    if (serializer->is_for_state)
        list_vectors(serializer);
    if (serializer->links.count)
        join_measured_regions(serializer);
    if (serializer->obstacle)
        return false;
    form_blocks(serializer);
    if (serializer->is_for_state && serializer->forbids_aliases && serializer->state_may_change)
        check_state_for_aliases(serializer);
    if (serializer->obstacle)
        return false;
    size_t header = message->size;
    write_blocks(serializer, 0, message);
    if (serializer->is_for_state)
        list_state(serializer);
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
    free(serializer->loose_state.items);
    free(serializer->vectors.items);
    map_release(&serializer->state_keys);
    free(serializer->regions.items);
    free(serializer->sorted.items);
    free(serializer->links.items);
    free(serializer->coded.items);
    free(serializer->blocks.items);
}
