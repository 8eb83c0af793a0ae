/* The survey finds regions.  Those that overlap or touch become one block, so that pointers into one array keep their
   distances. */
#include "marshal/lend.h"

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

static struct lender *lender_of(struct survey *survey) {
    return (struct lender *)survey;
}

bool is_followed(const struct map *uses, const struct spar_type *type, const struct spar_slot *slot) {
    if (!uses || !(slot->flags & SPAR_SLOT_MEMBER))
        return true;
    return map_get(uses, slot->key, 0) & SPAR_USE_NAMED || map_get(uses, type->key, 0) & SPAR_USE_OPENED;
}

static int add_region(struct lender *lender, struct visit visit, struct wire_block extent, bool starts_allocation) {
    if (lender->regions.count == INT32_MAX)
        fatal("an item or the state has more than %d objects", INT32_MAX);
    visit.holder = (int)lender->regions.count;
    extent.home = (uintptr_t)visit.start;
    struct region *region = LIST_GROW(&lender->regions);
    region->visit = visit, region->extent = extent, region->starts_allocation = starts_allocation;
    region->slot = NULL;
    if (!extent.is_unset)
        survey_add(&lender->survey, visit);
    return visit.holder;
}

static int compare_with_block(const void *key, const void *element) {
    const struct wire_block *wanted = key, *block = element;
    return wanted->home < block->home ? -1 : wanted->home + wanted->bytes > block->home + block->bytes;
}

/* Nobody looks for changes in a block of the state that is only read. */
static bool is_in_state(const struct lender *lender, const struct spar_slot *slot, const char *start, size_t bytes) {
    if (!lender->state.count)
        return false;
    struct wire_block wanted = {.home = (uintptr_t)start, .bytes = bytes};
    const struct wire_block *found =
        bsearch(&wanted, lender->state.items, lender->state.count, sizeof wanted, compare_with_block);
    return found && (found->is_writable || slot->flags & SPAR_SLOT_CONST || !lender->state_may_change);
}

static struct wire_block describe_target(const struct lender *lender, const struct spar_slot *slot, char *start,
                                         size_t bytes, const struct memory *memory) {
    struct wire_block extent = {.bytes = bytes, .detail = bytes, .is_writable = !(slot->flags & SPAR_SLOT_CONST)};
    extent.alignment = (uint32_t)alignment_for_copy(start, bytes, memory);
    if (memory->kind == MEMORY_FRAME) {
        extent.place = PLACE_FRAME;
    } else if (memory->kind == MEMORY_STATIC && memory->place.is_programs && lender->is_for_state) {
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
static struct reach measure_characters(struct lender *lender, const struct spar_slot *slot, char *start,
                                       const struct memory *memory) {
    size_t uses = slot->key && lender->uses ? map_get(lender->uses, slot->key, 0) : 0;
    struct spar_slot taken = *slot;
    if (uses & SPAR_USE_INDEXED && !(uses & SPAR_USE_SCANNED))
        taken.kind = SPAR_SLOT_REST;
    struct reach reach = measure(&lender->survey, &taken, start, memory, false);
    if (uses & SPAR_USE_STORED)
        reach.count = reach.bytes = readable_bytes(&lender->survey, start, reach.bytes + STRING_SLACK_BYTES, memory);
    return reach;
}

/* Nothing shows what later nodes do with a pointer that has no length, so its whole block goes. */
static void reach_whole_block(struct lender *lender, const struct spar_slot *slot, size_t bytes, struct reach *reach) {
    size_t count = bytes / slot->element->size;
    if (is_plain(slot->element))
        *reach = (struct reach){count, bytes, false};
    else if (count > 1 && reach->bytes == slot->element->size)
        lender->obstacle = slot->name;
}

/* Returns the link's target, and may change its value. */
static int follow(struct lender *lender, const struct spar_slot *slot, struct wire_link *link) {
    char *start = (char *)(uintptr_t)link->value;
    struct memory memory;
    locate(&lender->survey, start, &memory);
    if (memory.kind == MEMORY_GONE)
        return UNFOLLOWED;
    bool is_constant = memory.kind == MEMORY_STATIC && !memory.place.is_writable;
    if (is_constant)
        link->value = memory.place.reference;
    if (slot->kind == SPAR_SLOT_CODE || slot->kind == SPAR_SLOT_STUCK)
        return is_constant ? IN_IMAGE : UNFOLLOWED;
    if (is_constant && is_plain(slot->element))
        return IN_IMAGE;

    struct reach reach = slot->kind == SPAR_SLOT_STRING ? measure_characters(lender, slot, start, &memory)
                                                        : measure(&lender->survey, slot, start, &memory, false);
    bool starts_allocation = memory.kind == MEMORY_HEAP && start == memory.block.start;
    if (!lender->uses && starts_allocation && !slot->count && slot->kind == SPAR_SLOT_POINTER)
        reach_whole_block(lender, slot, memory.block.size, &reach);
    struct visit visit = {start, slot->element, reach.count, UNSENT};
    if (is_constant)
        return survey_add(&lender->survey, visit), IN_IMAGE;
    if (is_in_state(lender, slot, start, reach.bytes))
        return IN_STATE;
    struct wire_block extent = describe_target(lender, slot, start, reach.bytes, &memory);
    if (reach.is_unknown || (link->holder == UNSENT && extent.place != PLACE_STATIC))
        lender->obstacle = slot->name;
    int number = add_region(lender, visit, extent, starts_allocation);
    lender->regions.items[number].slot = slot;
    return number;
}

static void meet_pointer(struct survey *survey, const struct spar_type *type, const struct spar_slot *slot,
                         int holder) {
    struct lender *lender = lender_of(survey);
    char *place = survey->scope.holder + slot->offset;
    struct wire_link link = {holder, UNFOLLOWED, (uintptr_t)place, (uintptr_t)read_pointer(place)};
    if (is_no_address(link.value))
        return;
    if (is_followed(lender->uses, type, slot))
        link.target = follow(lender, slot, &link);
    if (holder != UNSENT)
        LIST_APPEND(&lender->links, link);
}

static void meet_coded(struct survey *survey, const struct spar_type *type, char *value, int holder) {
    struct lender *lender = lender_of(survey);
    if (holder == UNSENT)
        return;
    size_t *is_known = map_at(&survey->seen, (uintptr_t)value, 0);
    if (!*is_known)
        LIST_APPEND(&lender->coded, (struct visit){value, type, 1, holder});
    *is_known = true;
}

void lend_begin(struct lender *lender, bool is_for_state, char *frame, size_t frame_bytes, char *context) {
    lender->survey.meet_pointer = meet_pointer;
    lender->survey.meet_coded = meet_coded;
    survey_begin(&lender->survey, frame, frame_bytes, context);
    lender->is_for_state = is_for_state;
    lender->obstacle = NULL;
    lender->is_flat = !is_for_state;
    lender->regions.count = lender->sorted.count = lender->links.count = lender->coded.count = lender->blocks.count = 0;
    if (is_for_state)
        lender->state.count = lender->survey.mapped_high = 0;
}

void lend_root(struct lender *lender, const struct spar_root *root) {
    struct visit visit = place_root(&lender->survey, root);
    struct wire_block extent = {.bytes = visit.count * visit.type->size,
                                .place = PLACE_FRAME,
                                .is_writable = (root->flags & SPAR_ROOT_WRITTEN) != 0,
                                .is_unset = (root->flags & SPAR_ROOT_UNSET) != 0};
    if (is_plain(visit.type) && extent.bytes <= NEGLIGIBLE_BYTES)
        extent.is_unset = false;
    lender->is_flat &= is_plain(visit.type) && !(root->flags & SPAR_ROOT_IN_CONTEXT);
    if (root->flags & SPAR_ROOT_IN_CONTEXT) {
        extent.place = PLACE_CONTEXT;
        extent.detail = (uint64_t)(visit.start - lender->survey.scope.context);
    } else if (lender->is_for_state) {
        extent.is_writable = false; /* the frame is only a sample */
    }
    add_region(lender, visit, extent, false);
}

void lend_global(struct lender *lender, void *address, const struct spar_type *type) {
    struct static_place place;
    if (!image_find(address, &place))
        return;
    struct wire_block extent = {.bytes = element_bytes(type, address, &lender->survey.scope),
                                .detail = place.reference,
                                .place = PLACE_STATIC,
                                .is_writable = true};
    add_region(lender, (struct visit){address, type, 1, 0}, extent, false);
}

static int compare_regions(const void *first, const void *second) {
    const struct region *a = *(struct region *const *)first, *b = *(struct region *const *)second;
    return (a->extent.home > b->extent.home) - (a->extent.home < b->extent.home);
}

static void sort_regions(struct lender *lender) {
    LIST_EACH (region, &lender->regions)
        LIST_APPEND(&lender->sorted, region);
    struct region **sorted = lender->sorted.items;
    if (lender->sorted.count > MOST_SORTED_BY_INSERTION) {
        qsort(sorted, lender->sorted.count, sizeof *sorted, compare_regions);
        return;
    }
    for (size_t i = 1; i < lender->sorted.count; i++) {
        struct region *region = sorted[i];
        size_t place = i;
        for (; place && sorted[place - 1]->extent.home > region->extent.home; place--)
            sorted[place] = sorted[place - 1];
        sorted[place] = region;
    }
}

static bool joins(const struct wire_block *block, const struct region *region) {
    uint64_t end = block->home + block->bytes, start = region->extent.home;
    if (start < end || start == block->home)
        return true;
    if (block->place != region->extent.place || block->is_unset != region->extent.is_unset)
        return false;
    return block->place == PLACE_FRAME && !block->is_unset ? start - end <= NEGLIGIBLE_BYTES
                                                           : start == end && !region->starts_allocation;
}

static void form_blocks(struct lender *lender) {
    sort_regions(lender);
    struct wire_block *block = NULL;
    LIST_EACH (each, &lender->sorted) {
        const struct wire_block *extent = &(*each)->extent;
        if (block && joins(block, *each)) {
            uint64_t offset = extent->home - block->home;
            block->bytes = larger(block->bytes, offset + extent->bytes);
            block->is_writable |= extent->is_writable;
            block->is_unset &= extent->is_unset;
            block->alignment = (uint32_t)larger(block->alignment, extent->alignment);
            if (block->place == PLACE_HEAP)
                block->detail = larger(block->detail, offset + extent->detail);
        } else {
            *(block = LIST_GROW(&lender->blocks)) = *extent;
        }
        (*each)->block = (int)lender->blocks.count - 1;
    }
}

static int block_of(const struct lender *lender, int region) {
    return region < 0 ? region : lender->regions.items[region].block;
}

static uint64_t offset_in(const struct lender *lender, int block, uint64_t address) {
    return address - lender->blocks.items[block].home;
}

/* An array that many pointers lead to is listed for each; the borrower walks it once. */
static uint32_t write_regions(const struct lender *lender, struct letter *letter) {
    uint32_t count = 0;
    LIST_EACH (region, &lender->regions) {
        if (is_plain(region->visit.type) || !region->extent.is_writable || !region->visit.count)
            continue;
        LETTER_PUT(letter, struct wire_region, (uint64_t)region->block,
                   offset_in(lender, region->block, region->extent.home), region->visit.count,
                   type_reference(region->visit.type));
        count++;
    }
    return count;
}

static void write_blocks(const struct lender *lender, uint64_t shift, struct letter *letter) {
    LETTER_PUT(letter, struct wire_loan, (uintptr_t)lender->survey.scope.frame + shift, (uint32_t)lender->blocks.count,
               (uint32_t)lender->links.count, 0, (uint32_t)lender->coded.count);
    LIST_EACH (block, &lender->blocks) {
        struct wire_block *sent = memcpy(letter_add(letter, sizeof *block), block, sizeof *block);
        sent->home = block->home + shift;
        if (!block->is_unset)
            letter_add_buffer(letter, (char *)(uintptr_t)(block->home + shift), block->bytes);
    }
}

bool lend_again(const struct lender *lender, const char *frame, struct letter *letter) {
    if (lender->is_flat)
        write_blocks(lender, (uintptr_t)frame - (uintptr_t)lender->survey.scope.frame, letter);
    return lender->is_flat;
}

bool lend_end(struct lender *lender, struct letter *letter) {
    survey_walk(&lender->survey);
    if (lender->obstacle)
        return false;
    form_blocks(lender);
    size_t header = letter->size;
    write_blocks(lender, 0, letter);
    if (lender->is_for_state)
        LIST_EACH (block, &lender->blocks)
            if (block->place == PLACE_HEAP || block->place == PLACE_STATIC)
                LIST_APPEND(&lender->state, *block);
    LIST_EACH (link, &lender->links) {
        int holder = block_of(lender, link->holder);
        LETTER_PUT(letter, struct wire_link, holder, block_of(lender, link->target),
                   offset_in(lender, holder, link->offset), link->value);
    }
    uint32_t regions = write_regions(lender, letter);
    ((struct wire_loan *)(letter->bytes + header))->regions = regions;
    LIST_EACH (coded, &lender->coded) {
        int holder = block_of(lender, coded->holder);
        add_coded(letter,
                  (struct wire_coded){.holder = holder, .offset = offset_in(lender, holder, (uintptr_t)coded->start)},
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
bool lend_for_good(struct lender *lender, block_list *given) {
    int owned_block = -1;
    for (size_t i = 0; i < lender->sorted.count; i++) {
        const struct region *region = lender->sorted.items[i];
        if (!region->slot || !region->extent.is_writable)
            continue;
        if (is_owned(region))
            owned_block = region->block;
        bool is_borrowed = region->block != owned_block && region->slot->kind != SPAR_SLOT_STRING;
        if (is_borrowed || (is_owned(region) && is_given_already(region)))
            lender->obstacle = region->slot->name;
    }
    if (lender->obstacle)
        return false;
    LIST_EACH (value, &lender->coded)
        if (value->type->release && lender->regions.items[value->holder].extent.is_writable)
            value->type->release(value->start);
    LIST_EACH (region, &lender->regions) {
        if (!is_owned(region) || is_given_already(region))
            continue;
        heap_hold(region->visit.start);
        LIST_APPEND(given, region->visit.start);
    }
    return true;
}

void lender_release(struct lender *lender) {
    survey_release(&lender->survey);
    free(lender->state.items);
    free(lender->regions.items);
    free(lender->sorted.items);
    free(lender->links.items);
    free(lender->coded.items);
    free(lender->blocks.items);
}
