/* Sums up what an evaluated body does that its callers can see. */
#include <stdlib.h>
#include <string.h>

#include "summaries/frame.h"

static bool outlives_call(struct object *object) {
    return root_of(object)->kind != OBJECT_LOCAL;
}

/* Stores into new memory matter only if the caller can reach that memory. */
static void summarize_stores(const struct frame *frame, struct summary *summary) {
    struct map reached = {0}, done = {0};
    for (size_t before = SIZE_MAX; before != done.count;) {
        before = done.count;
        LIST_EACH (contents, &frame->memory) {
            struct object *root = root_of(contents->object);
            if (!outlives_call(root) || (root->kind == OBJECT_HEAP && !map_get(&reached, (uintptr_t)root, 0)) ||
                (*map_at(&done, (uintptr_t)contents->object, 0))++)
                continue;
            LIST_EACH (store, &contents->stores) {
                if (!outlives_call(store->value.base))
                    continue;
                LIST_APPEND(&summary->stores, *store);
                *map_at(&reached, (uintptr_t)root_of(store->value.base), 0) = true;
            }
        }
    }
    map_release(&reached);
    map_release(&done);
}

/* A result that the caller frees was the caller's own, wherever its prototype allows it to point. */
static void find_freed_results(const struct frame *frame, struct map *lenders) {
    LIST_EACH (contents, &frame->memory)
        LIST_EACH (access, &contents->accesses)
            if (access->kind == OP_FREE && access->place.lender)
                *map_at(lenders, access->place.lender, 0) = true;
}

static void summarize_accesses(const struct frame *frame, struct summary *summary) {
    struct map freed = {0};
    find_freed_results(frame, &freed);
    LIST_EACH (contents, &frame->memory) {
        /* What a call does to its own variables, and to memory that it has just allocated, nobody else can see. */
        enum object_kind kind = root_of(contents->object)->kind;
        if (frame->body->kind != BODY_REGION && kind != OBJECT_PARAMETER && kind != OBJECT_SYMBOL)
            continue;
        LIST_EACH (access, &contents->accesses)
            if (!access->place.lender || !map_get(&freed, access->place.lender, 0))
                LIST_APPEND(&summary->accesses, *access);
    }
    map_release(&freed);
}

static uint64_t digest_place(const struct address *address, struct bytes bytes) {
    uint64_t words[] = {(uintptr_t)address->base, (uint32_t)address->offset, (uint32_t)bytes.low,
                        (uint32_t)bytes.high,     address->pick.mask,        address->flags};
    uint64_t digest = 0;
    for (size_t i = 0; i < sizeof words / sizeof *words; i++)
        digest = mix_key(digest, words[i]);
    return digest;
}

/* It does not depend on the order of the lists. */
static uint64_t digest_summary(const struct summary *summary) {
    uint64_t digest = 0;
    LIST_EACH (store, &summary->stores)
        digest += digest_place(&store->value, store->bytes) ^ (uintptr_t)store->holder;
    LIST_EACH (access, &summary->accesses)
        digest += digest_place(&access->place, access->place.bounds) ^ access->kind;
    return digest;
}

bool summarize(struct frame *frame, struct summary *summary) {
    uint64_t before = digest_summary(summary);
    summary->stores.count = 0;
    summary->accesses.count = 0;
    summarize_stores(frame, summary);
    summarize_accesses(frame, summary);
    return digest_summary(summary) != before;
}
