/* Pointers in borrowed blocks are first given the values that they would have at home, so that a comparison with the
   bytes that came finds every change.  A pointer that home cannot know yet becomes a link. */
#include <stdlib.h>

#include "core/fatal.h"
#include "marshal/borrow.h"
#include "marshal/codecs.h"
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

/* A visit's holder is the number of a fresh block, or this of a borrowed one's. */
static int borrowed_holder(size_t number) {
    return -1 - (int)number;
}

static struct giver *giver_of(struct survey *survey) {
    return (struct giver *)survey;
}

static struct borrowed *first_block(const struct giver *giver) {
    return giver->ledger->blocks.items + giver->loan->first_block;
}

static struct borrowed *block_of(const struct giver *giver, int holder) {
    return first_block(giver) + (-1 - holder);
}

static uint64_t home_of(const struct borrowed *block, const char *local) {
    return block->lent.home + (uint64_t)(local - block->local);
}

static size_t room_of(const struct borrowed *block) {
    return block->lent.place == PLACE_HEAP ? block->lent.detail : block->lent.bytes;
}

static bool is_freed(const struct borrowed *block) {
    return block->lent.place == PLACE_HEAP && block->lent.home % WORD_BYTES == 0 && heap_was_freed(block->local);
}

static int compare_blocks(const void *first, const void *second) {
    const struct borrowed *a = *(struct borrowed *const *)first, *b = *(struct borrowed *const *)second;
    return (a->local > b->local) - (a->local < b->local);
}

void index_blocks(block_index *index, const struct ledger *ledger, const struct loan *loan) {
    index->count = 0;
    for (size_t i = 0; i < loan->lent.blocks; i++)
        LIST_APPEND(index, &ledger->blocks.items[loan->first_block + i]);
    if (index->count > MOST_UNSORTED_BLOCKS)
        qsort(index->items, index->count, sizeof *index->items, compare_blocks);
}

/* Prefers a block that the address lies in to one that it lies just past. */
static struct borrowed *find_block(const block_index *index, const char *address) {
    size_t low = 0, high = index ? index->count : 0;
    while (high - low > MOST_UNSORTED_BLOCKS) {
        size_t middle = (low + high) / 2;
        *(index->items[middle]->local <= address ? &low : &high) = middle;
    }
    struct borrowed *found = NULL;
    for (; low < high; low++) {
        struct borrowed *block = index->items[low];
        if (address >= block->local && address <= block->local + room_of(block) &&
            (!found || block->local > found->local))
            found = block;
    }
    return found;
}

/* The part may have raised a count, or put pointers into elements that it has added. */
static void enter_borrowed(struct giver *giver, const struct spar_slot *slot, char *start, struct borrowed *block) {
    if (!block->lent.is_writable || slot->flags & SPAR_SLOT_VIEW || is_freed(block))
        return;
    size_t offset = (size_t)(start - block->local), left = room_of(block) - offset, size = slot->element->size;
    size_t count = slot->count ? slot_count(slot, &giver->survey.scope) : 1, bytes = count * size;
    if (count == 1 && size <= left)
        bytes = element_bytes(slot->element, start, &giver->survey.scope);
    if (bytes > left && (!slot->count && size > left))
        return;
    if (bytes > left)
        fatal(
            "a stage has raised the spar_len of '%s' to %zu bytes, past the %zu that were sent; make it count all the "
            "room that the stage may use",
            slot->name, bytes, left);
    block->grown = larger(block->grown, offset + bytes);
    survey_add(&giver->survey,
               (struct visit){start, slot->element, count, borrowed_holder((size_t)(block - first_block(giver)))});
}

static bool was_given(const struct giver *giver, const char *start) {
    size_t number = map_get(&giver->fresh_numbers, (uintptr_t)start, 0);
    return number && giver->fresh.items[number - 1].is_given;
}

/* Without a stated length the whole allocation goes, since the part has made it for this item. */
static void enter_fresh(struct giver *giver, const struct spar_slot *slot, char *start, const struct memory *memory,
                        struct wire_link *link) {
    bool is_given =
        memory->kind == MEMORY_HEAP && (!(memory->block.flags & HEAP_HELD) || was_given(giver, memory->block.start));
    char *base = is_given ? memory->block.start : start;
    size_t *number = map_at(&giver->fresh_numbers, (uintptr_t)base, 0);
    bool is_new = !*number;
    if (is_new) {
        LIST_APPEND(&giver->fresh, (struct fresh){base, {.room = is_given ? memory->block.size : 0}, is_given});
        *number = giver->fresh.count;
        if (is_given)
            heap_hold(base); /* another item that points there gets a copy */
    }
    link->target = (int32_t)*number - 1;
    link->value = (uint64_t)(start - base);
    struct wire_fresh *sent = &giver->fresh.items[link->target].sent;
    struct reach reach = measure(&giver->survey, slot, start, memory, slot->flags & SPAR_SLOT_VIEW);
    bool is_stated = slot->count && !(slot->flags & SPAR_SLOT_VIEW);
    sent->bytes = larger(sent->bytes, is_given && !is_stated ? sent->room : link->value + reach.bytes);
    sent->room = larger(sent->room, sent->bytes);
    sent->alignment = alignment_for_copy(base, sent->bytes, memory);
    /* Most blocks are met once, and need no second table.  One that is met again is walked just once more. */
    struct visit visit = {start, slot->element, reach.count, link->target};
    if (is_new && !is_plain(visit.type))
        LIST_APPEND(&giver->survey.visits, visit);
    else
        survey_add(&giver->survey, visit);
}

/* Sets the link's target and value. */
static void trace(struct giver *giver, const struct spar_slot *slot, char *start, struct wire_link *link) {
    bool has_elements = slot->kind != SPAR_SLOT_CODE && slot->kind != SPAR_SLOT_STUCK;
    struct borrowed *block = find_block(&giver->own, start);
    const struct borrowed *in_state = find_block(giver->state, start);
    if (block && !(in_state && in_state->local == start)) {
        if (has_elements)
            enter_borrowed(giver, slot, start, block);
        link->value = home_of(block, start);
        return;
    }
    struct memory memory;
    if (!in_state)
        locate(&giver->survey, start, &memory);
    if (in_state)
        link->value = home_of(in_state, start);
    else if (memory.kind == MEMORY_FRAME)
        link->value = giver->loan->lent.frame + (uint64_t)(start - giver->loan->frame);
    else if (memory.kind == MEMORY_STATIC && (memory.place.is_programs || !memory.place.is_writable || !has_elements))
        link->target = IN_IMAGE, link->value = memory.place.reference;
    else if (memory.kind != MEMORY_GONE && has_elements)
        enter_fresh(giver, slot, start, &memory, link);
    else if (memory.kind != MEMORY_GONE)
        fatal("a stage has set '%s', which cannot travel; give it a spar_len, or make the stage local", slot->name);
}

static void place_in(const struct giver *giver, int holder, const char *local, int32_t *block, uint64_t *offset) {
    *block = holder < 0 ? AT_HOME : holder;
    *offset =
        holder < 0 ? home_of(block_of(giver, holder), local) : (uint64_t)(local - giver->fresh.items[holder].start);
}

static void meet_pointer(struct survey *survey, const struct spar_type *type, const struct spar_slot *slot,
                         int holder) {
    (void)type;
    struct giver *giver = giver_of(survey);
    char *place = survey->scope.holder + slot->offset, *value = read_pointer(place);
    struct wire_link link = {.target = AT_HOME, .value = (uintptr_t)value};
    if (is_away(link.value))
        link.value &= ~AWAY_BITS;
    else if (is_no_address(link.value))
        return;
    else
        trace(giver, slot, value, &link);
    place_in(giver, holder, place, &link.holder, &link.offset);
    if (holder < 0 && link.target == AT_HOME)
        LIST_APPEND(&giver->rewrites, (struct rewrite){place, link.value});
    else
        LIST_APPEND(&giver->links, link);
}

static void meet_coded(struct survey *survey, const struct spar_type *type, char *value, int holder) {
    size_t *is_known = map_at(&survey->seen, (uintptr_t)value, 0);
    if (!*is_known)
        LIST_APPEND(&giver_of(survey)->values, (struct visit){value, type, 1, holder});
    *is_known = true;
}

static const struct wire_link *lent_links(const struct giver *giver) {
    return (const struct wire_link *)(giver->ledger->letter->bytes + giver->loan->position);
}

static void survey_loan(struct giver *giver, const struct giving *how) {
    const struct loan *loan = giver->loan;
    const struct wire_region *regions = (const struct wire_region *)(lent_links(giver) + loan->lent.links);
    giver->survey.meet_pointer = meet_pointer;
    giver->survey.meet_coded = meet_coded;
    survey_begin(&giver->survey, loan->frame, loan->frame_bytes, loan->context);
    for (const struct wire_region *region = regions; region < regions + loan->lent.regions; region++) {
        const struct borrowed *block = first_block(giver) + region->block;
        if (!block->lent.is_writable || is_freed(block))
            continue;
        struct visit visit = {block->local + region->offset, type_at(giver->ledger->letter, region->type),
                              region->count, borrowed_holder(region->block)};
        survey_add(&giver->survey, visit);
    }
    for (size_t i = 0; i < how->extra_count; i++) {
        struct visit visit = how->extra[i];
        visit.holder = borrowed_holder(loan->lent.blocks - how->extra_count + i);
        survey_add(&giver->survey, visit);
    }
    if (!giver->survey.visits.count)
        return;
    index_blocks(&giver->own, giver->ledger, loan);
    survey_walk(&giver->survey);
}

/* Coded values */

static struct borrowed_value *first_value(const struct giver *giver) {
    return giver->ledger->values.items + giver->loan->first_value;
}

static uint32_t pack_values(struct giver *giver, struct letter *packed) {
    struct map *numbers = &giver->fresh_numbers;
    for (size_t i = 0; i < giver->loan->lent.coded; i++)
        *map_at(numbers, (uintptr_t)first_value(giver)[i].local, 1) = i + 1;
    uint32_t count = 0;
    LIST_EACH (value, &giver->values) {
        size_t number = map_get(numbers, (uintptr_t)value->start, 1), start = packed->size;
        struct borrowed_value *lent = number ? first_value(giver) + number - 1 : NULL;
        struct wire_coded record = {.change = lent ? CODED_REPLACED : CODED_NEW};
        place_in(giver, value->holder, value->start, &record.holder, &record.offset);
        add_coded(packed, record, value->type, value->start);
        const struct wire_coded *made = (const struct wire_coded *)(packed->bytes + start);
        if (lent)
            lent->is_packed = true;
        if (lent && made->bytes == lent->record->bytes && !memcmp(made + 1, lent->record + 1, made->bytes))
            packed->size = start;
        else
            count++;
    }
    LIST_EACH (value, &giver->values) {
        bool is_ours = value->holder < 0 || giver->fresh.items[value->holder].is_given;
        if (is_ours && value->type->release)
            value->type->release(value->start);
    }
    return count;
}

/* A value that the part could only read, or whose holder it freed, was used up if any of its memory is gone. */
static uint32_t release_values(struct giver *giver, struct letter *packed) {
    uint32_t count = 0;
    for (size_t number = 0; number < giver->loan->lent.coded; number++) {
        const struct borrowed_value *value = first_value(giver) + number;
        const struct borrowed *block = first_block(giver) + value->record->holder;
        bool is_used_up = false;
        for (size_t i = value->first_block; i < value->end_block; i++)
            is_used_up |= heap_was_freed(giver->ledger->unpacked.items[i]);
        if (!value->is_packed && is_used_up) {
            add_coded(packed, (struct wire_coded){AT_HOME, CODED_RELEASED, home_of(block, value->local), 0, 0},
                      value->type, NULL);
            count++;
        } else if (!value->is_packed && !is_freed(block) && value->type->release) {
            value->type->release(value->local);
        }
        if (block->lent.is_writable && !is_freed(block))
            memcpy(value->local, block->received + value->record->offset, value->type->size);
    }
    return count;
}

/* The reply */

static void restore_pointers(struct giver *giver, const struct giving *how) {
    const struct wire_link *links = lent_links(giver);
    for (const struct wire_link *link = links; link < links + giver->loan->lent.links; link++) {
        const struct borrowed *block = first_block(giver) + link->holder;
        if (!block->lent.is_writable || is_freed(block))
            continue;
        char *place = block->local + link->offset;
        if ((uintptr_t)read_pointer(place) == local_value(giver->ledger, giver->loan, how->state, link))
            memcpy(place, block->received + link->offset, sizeof(uintptr_t));
    }
    LIST_EACH (rewrite, &giver->rewrites)
        write_pointer(rewrite->place, rewrite->value);
}

static uint32_t write_patches(const struct borrowed *block, bool is_exact, struct letter *reply) {
    size_t compared = block->lent.is_unset ? 0 : block->lent.bytes;
    uint32_t count = add_patches(reply, block->lent.home, block->received, block->local, compared,
                                 is_exact && block->lent.place != PLACE_FRAME);
    if (block->grown == compared)
        return count;
    add_whole_patch(reply, block->lent.home + compared, block->local + compared, block->grown - compared);
    return count + 1;
}

void give_back(struct giver *giver, struct ledger *ledger, const struct loan *loan, const struct giving *how,
               struct letter *reply) {
    giver->ledger = ledger, giver->loan = loan, giver->state = how->state_index;
    giver->fresh.count = giver->links.count = giver->rewrites.count = giver->values.count = 0;
    if (giver->fresh_numbers.count)
        map_clear(&giver->fresh_numbers);
    survey_loan(giver, how);
    struct letter packed = {0};
    struct wire_return counts = {.fresh = (uint32_t)giver->fresh.count, .links = (uint32_t)giver->links.count};
    counts.coded = pack_values(giver, &packed);
    counts.coded += release_values(giver, &packed);
    restore_pointers(giver, how);

    size_t header = reply->size;
    letter_add(reply, sizeof counts);
    LIST_EACH (fresh, &giver->fresh) {
        *(struct wire_fresh *)letter_add(reply, sizeof fresh->sent) = fresh->sent;
        letter_add_buffer(reply, fresh->start, fresh->sent.bytes);
        if (fresh->is_given)
            LIST_APPEND(&ledger->given, fresh->start);
    }
    const struct borrowed *blocks = first_block(giver), *end = blocks + loan->lent.blocks;
    for (const struct borrowed *block = blocks; block < end; block++)
        if (block->lent.is_writable && !is_freed(block))
            counts.patches += write_patches(block, how->is_exact, reply);
    LIST_EACH (link, &giver->links)
        *(struct wire_link *)letter_add(reply, sizeof *link) = *link;
    if (packed.size)
        memcpy(letter_add(reply, packed.size), packed.bytes, packed.size);
    if (packed.bytes)
        letter_release(&packed);
    for (const struct borrowed *block = blocks; block < end; block++)
        if (is_freed(block))
            LETTER_PUT(reply, uint64_t, block->lent.home), counts.frees++;
    memcpy(reply->bytes + header, &counts, sizeof counts);
}

void giver_release(struct giver *giver) {
    survey_release(&giver->survey);
    map_release(&giver->fresh_numbers);
    free(giver->own.items);
    free(giver->fresh.items);
    free(giver->links.items);
    free(giver->rewrites.items);
    free(giver->values.items);
}
