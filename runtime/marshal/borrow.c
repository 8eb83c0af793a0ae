#include "marshal/borrow.h"

#include <stdlib.h>

#include "marshal/codecs.h"

/* Memory in the middle of an allocation keeps its place in a word.  Nobody frees that. */
static size_t lead_of(const struct wire_block *lent) {
    return lent->home % WORD_BYTES;
}

static char *within(const struct letter *letter, char *start, size_t size, uint64_t offset, uint64_t bytes) {
    if (!start || offset > size || bytes > size - offset)
        letter_is_damaged(letter);
    return start + offset;
}

static char *find_room(const struct letter *letter, const struct wire_block *lent, const struct loan *loan,
                       const struct landing *landing) {
    switch (lent->place) {
    case PLACE_FRAME:
        return within(letter, loan->frame, loan->frame_bytes, lent->home - loan->lent.frame, lent->bytes);
    case PLACE_CONTEXT:
        return within(letter, loan->context, landing->context_bytes, lent->detail, lent->bytes);
    case PLACE_STATIC:
        return within(letter, image_address(lent->detail, lent->bytes), 0, 0, 0);
    default:
        if (lent->place != PLACE_HEAP || lent->bytes > lent->detail || lent->detail > MOST_BYTES)
            letter_is_damaged(letter);
        char *start = heap_allocate(lead_of(lent) + lent->detail, lent->alignment);
        heap_hold(start);
        return start + lead_of(lent);
    }
}

static void borrow_block(struct ledger *ledger, const struct loan *loan, const struct landing *landing) {
    struct letter *letter = ledger->letter;
    const struct wire_block *lent = LETTER_TAKE(letter, struct wire_block, 1);
    size_t bytes = lent->bytes;
    bool is_writable = lent->is_writable && ledger->tracks_writes;
    char *local = find_room(letter, lent, loan, landing), *received = NULL, *replaced = NULL;
    if (lent->place == PLACE_STATIC && ledger->restores_statics)
        replaced = memcpy(heap_allocate(bytes, 1), local, bytes);
    if (!lent->is_unset && is_annexed(bytes))
        letter_take_buffer(letter, received = is_writable ? heap_allocate(bytes, 1) : local, bytes);
    else if (!lent->is_unset)
        received = letter_take(letter, bytes, 1);
    struct borrowed *block = LIST_GROW(&ledger->blocks);
    block->lent = *lent, block->lent.is_writable = is_writable;
    block->local = local, block->received = received, block->replaced = replaced, block->grown = bytes;
}

static char *in_block(const struct ledger *ledger, const struct loan *loan, int64_t number, uint64_t offset,
                      uint64_t bytes) {
    if (number < 0 || number >= loan->lent.blocks)
        letter_is_damaged(ledger->letter);
    const struct borrowed *block = &ledger->blocks.items[loan->first_block + (size_t)number];
    return within(ledger->letter, block->local, block->lent.bytes, offset, bytes);
}

struct loan *borrow(struct ledger *ledger, struct landing landing) {
    struct letter *letter = ledger->letter;
    struct loan *loan = LIST_GROW(&ledger->loans);
    *loan = (struct loan){.lent = *LETTER_TAKE(letter, struct wire_loan, 1),
                          .frame = landing.frame,
                          .context = landing.context,
                          .frame_bytes = landing.frame_bytes,
                          .first_block = ledger->blocks.count,
                          .first_value = ledger->values.count};
    for (uint32_t i = 0; i < loan->lent.blocks; i++)
        borrow_block(ledger, loan, &landing);
    loan->position = letter->position;
    letter_take(letter, loan->lent.links, sizeof(struct wire_link));
    for (uint32_t i = 0; i < loan->lent.regions; i++) {
        const struct wire_region *region = LETTER_TAKE(letter, struct wire_region, 1);
        uint64_t bytes;
        if (__builtin_mul_overflow(region->count, type_at(letter, region->type)->size, &bytes))
            letter_is_damaged(letter);
        in_block(ledger, loan, (int64_t)region->block, region->offset, bytes);
    }
    for (uint32_t i = 0; i < loan->lent.coded; i++) {
        struct borrowed_value value = {0};
        value.record = take_coded(letter, &value.type);
        value.local = in_block(ledger, loan, value.record->holder, value.record->offset, value.type->size);
        LIST_APPEND(&ledger->values, value);
    }
    return loan;
}

void borrow_unset(struct ledger *ledger, char *local, uint64_t home, size_t bytes) {
    struct wire_block lent = {
        .home = home, .bytes = bytes, .place = PLACE_FRAME, .is_writable = true, .is_unset = true};
    LIST_APPEND(&ledger->blocks, (struct borrowed){.lent = lent, .local = local, .grown = bytes});
    ledger->loans.items[ledger->loans.count - 1].lent.blocks++;
}

/* The last block that starts at or before the address: the state's are in order. */
static uint64_t find_in_state(const struct ledger *ledger, const struct ledger *state, uint64_t home) {
    size_t low = 0, high = state ? state->blocks.count : 0;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(state->blocks.items[middle].lent.home <= home ? &low : &high) = middle;
    }
    if (!high)
        letter_is_damaged(ledger->letter);
    const struct borrowed *block = &state->blocks.items[low];
    return (uintptr_t)within(ledger->letter, block->local, block->lent.bytes, home - block->lent.home, 0);
}

uint64_t local_value(const struct ledger *ledger, const struct loan *loan, const struct ledger *state,
                     const struct wire_link *link) {
    switch (link->target) {
    case UNFOLLOWED:
        return link->value | AWAY_BITS;
    case IN_STATE:
        return find_in_state(ledger, state, link->value);
    case IN_IMAGE:
        return (uintptr_t)within(ledger->letter, image_address(link->value, 0), 0, 0, 0);
    default:
        in_block(ledger, loan, link->target, 0, 0);
        uint64_t home = ledger->blocks.items[loan->first_block + (size_t)link->target].lent.home;
        return (uintptr_t)in_block(ledger, loan, link->target, link->value - home, 0);
    }
}

void open_loan(struct ledger *ledger, struct loan *loan, const struct ledger *state) {
    for (size_t i = 0; i < loan->lent.blocks; i++) {
        const struct borrowed *block = &ledger->blocks.items[loan->first_block + i];
        if (block->lent.is_unset)
            memset(block->local, 0, block->lent.bytes);
        else if (block->received != block->local)
            memcpy(block->local, block->received, block->lent.bytes);
    }
    const struct wire_link *links = (const struct wire_link *)(ledger->letter->bytes + loan->position);
    for (const struct wire_link *link = links; link < links + loan->lent.links; link++)
        write_pointer(in_block(ledger, loan, link->holder, link->offset, sizeof(void *)),
                      local_value(ledger, loan, state, link));
    for (size_t i = 0; i < loan->lent.coded; i++) {
        struct borrowed_value *value = &ledger->values.items[loan->first_value + i];
        value->first_block = ledger->unpacked.count;
        heap_start_log(&ledger->unpacked);
        unpack_coded(value->record, value->type, value->local);
        heap_end_log(value->first_block);
        value->end_block = ledger->unpacked.count;
    }
}

void ledger_adopt(struct ledger *ledger) {
    LIST_EACH (start, &ledger->unpacked)
        heap_let_go(*start, false);
    LIST_EACH (block, &ledger->blocks)
        if (block->lent.place == PLACE_HEAP)
            heap_let_go(block->local - lead_of(&block->lent), false);
    ledger->loans.count = ledger->blocks.count = ledger->values.count = ledger->unpacked.count = 0;
}

void ledger_clear(struct ledger *ledger) {
    LIST_EACH (start, &ledger->unpacked)
        heap_let_go(*start, true);
    LIST_EACH (start, &ledger->given)
        heap_let_go(*start, true);
    LIST_EACH (block, &ledger->blocks) {
        if (block->replaced)
            memcpy(block->local, block->replaced, block->lent.bytes), free(block->replaced);
        if (!block->lent.is_unset && is_annexed(block->lent.bytes) && block->received != block->local)
            free(block->received);
        if (block->lent.place == PLACE_HEAP)
            heap_let_go(block->local - lead_of(&block->lent), true);
    }
    ledger->loans.count = ledger->blocks.count = ledger->values.count = 0;
    ledger->unpacked.count = ledger->given.count = 0;
}

void ledger_release(struct ledger *ledger) {
    free(ledger->loans.items);
    free(ledger->blocks.items);
    free(ledger->values.items);
    free(ledger->unpacked.items);
    free(ledger->given.items);
}
