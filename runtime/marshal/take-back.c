#include <stdlib.h>

#include "marshal/codecs.h"
#include "marshal/lend.h"
#include "marshal/patches.h"

struct span_of_bytes {
    char *start, *end;
};

/* A return whose last records are yet to be acted on. */
struct receipt {
    const struct wire_return *header;
    size_t position;
    size_t first_fresh;
};

static void take_fresh(struct receipts *receipts, struct letter *letter) {
    const struct wire_fresh *fresh = LETTER_TAKE(letter, struct wire_fresh, 1);
    if (fresh->bytes > fresh->room || fresh->room > MOST_BYTES)
        letter_is_damaged(letter);
    char *start = heap_allocate(fresh->room, fresh->alignment);
    LIST_APPEND(&receipts->fresh, (struct span_of_bytes){start, start + fresh->room});
    letter_take_buffer(letter, start, fresh->bytes);
}

void take_back(struct receipts *receipts, struct letter *letter) {
    const struct wire_return *header = LETTER_TAKE(letter, struct wire_return, 1);
    size_t first_fresh = receipts->fresh.count;
    for (uint32_t i = 0; i < header->fresh; i++)
        take_fresh(receipts, letter);
    for (uint32_t i = 0; i < header->patches; i++)
        take_patch(letter);
    if (!header->links && !header->coded && !header->frees)
        return;
    LIST_APPEND(&receipts->receipts, (struct receipt){header, letter->position, first_fresh});
    letter_take(letter, header->links, sizeof(struct wire_link));
    for (uint32_t i = 0; i < header->coded; i++)
        take_coded(letter, &(const struct spar_type *){NULL});
    letter_take(letter, header->frees, sizeof(uint64_t));
}

/* Of `bytes` that a link or a coded value names. */
static char *address_in(const struct receipts *receipts, const struct receipt *receipt, const struct letter *letter,
                        int32_t block, uint64_t offset, size_t bytes) {
    if (block == AT_HOME)
        return (char *)(uintptr_t)offset;
    char *address = block == IN_IMAGE ? image_address(offset, bytes) : NULL;
    if (block >= 0 && (uint32_t)block < receipt->header->fresh) {
        const struct span_of_bytes *fresh = &receipts->fresh.items[receipt->first_fresh + (size_t)block];
        size_t room = (size_t)(fresh->end - fresh->start);
        if (offset <= room && bytes <= room - offset)
            address = fresh->start + offset;
    }
    if (!address)
        letter_is_damaged(letter);
    return address;
}

static void settle(const struct receipts *receipts, const struct receipt *receipt, struct letter *letter) {
    letter->position = receipt->position;
    for (uint32_t i = 0; i < receipt->header->links; i++) {
        const struct wire_link *link = LETTER_TAKE(letter, struct wire_link, 1);
        write_pointer(address_in(receipts, receipt, letter, link->holder, link->offset, sizeof(void *)),
                      (uintptr_t)address_in(receipts, receipt, letter, link->target, link->value, 0));
    }
    for (uint32_t i = 0; i < receipt->header->coded; i++) {
        const struct spar_type *type;
        const struct wire_coded *coded = take_coded(letter, &type);
        char *value = address_in(receipts, receipt, letter, coded->holder, coded->offset, type->size);
        if (coded->change != CODED_NEW && type->release)
            type->release(value);
        if (coded->change != CODED_RELEASED)
            unpack_coded(coded, type, value);
    }
    for (uint32_t i = 0; i < receipt->header->frees; i++)
        free((void *)(uintptr_t)*LETTER_TAKE(letter, uint64_t, 1));
}

void settle_receipts(struct receipts *receipts, struct letter *letter) {
    LIST_EACH (receipt, &receipts->receipts)
        settle(receipts, receipt, letter);
    receipts->receipts.count = receipts->fresh.count = 0;
}

void receipts_release(struct receipts *receipts) {
    free(receipts->receipts.items);
    free(receipts->fresh.items);
}
