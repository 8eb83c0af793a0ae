#include "memory/memos.h"

#include <stdlib.h>
#include <string.h>

#include "core/fatal.h"
#include "core/sizes.h"

static int by_address(const void *a, const void *b) {
    uintptr_t first = ((const struct byte_range *)a)->begin, second = ((const struct byte_range *)b)->begin;
    return (first > second) - (first < second);
}

void ranges_sort(range_list *list, size_t gap) {
    if (list->count == 0)
        return;
    qsort(list->items, list->count, sizeof *list->items, by_address);
    struct byte_range *last = list->items;
    LIST_EACH (next, list) {
        if (next->begin <= last->end + gap)
            *last = bytes_hull(*last, *next);
        else
            *++last = *next;
    }
    list->count = last + 1 - list->items;
}

static int compare_with_range(const void *key, const void *item) {
    const struct byte_range *a = key, *b = item;
    return a->end <= b->begin ? -1 : a->begin >= b->end;
}

bool ranges_overlap(const range_list *list, struct byte_range range) {
    return list->count && bytes_in(range) &&
           bsearch(&range, list->items, list->count, sizeof range, compare_with_range);
}

struct memo *find_memo(struct memos *memos, const void *owner, const void *key, size_t size) {
    for (struct memo *memo = memos->items; memo < memos->items + smaller(memos->made, MOST_MEMOS); memo++)
        if (memo->is_valid && memo->owner == owner && memcmp(memo->key, key, size) == 0)
            return memo;
    return NULL;
}

static void release_memo(struct memo *memo) {
    free(memo->key);
    free(memo->value);
    free(memo->inputs.items);
    free(memo->objects.items);
}

struct memo *add_memo(struct memos *memos, const void *owner, const void *key, size_t size) {
    struct memo *memo = memos->items, *end = memo + smaller(memos->made, MOST_MEMOS);
    while (memo < end && memo->is_valid)
        memo++;
    if (memo == end)
        memo = &memos->items[memos->made++ % MOST_MEMOS];
    memos->valid += !memo->is_valid;
    memos->additions++;
    release_memo(memo);
    *memo = (struct memo){.owner = owner, .key = malloc(size), .is_valid = true};
    if (!memo->key)
        fatal("out of memory");
    memcpy(memo->key, key, size);
    return memo;
}

void outdate_memo(struct memos *memos, struct memo *memo) {
    memos->valid -= memo->is_valid;
    memo->is_valid = false;
}

void outdate_memos(struct memos *memos, struct byte_range written, bool is_by_host) {
    for (struct memo *memo = memos->items; memos->valid && memo < memos->items + smaller(memos->made, MOST_MEMOS);
         memo++)
        if (memo->is_valid &&
            (ranges_overlap(&memo->inputs, written) || (is_by_host && ranges_overlap(&memo->objects, written))))
            outdate_memo(memos, memo);
}

void release_memos(struct memos *memos) {
    for (size_t i = 0; i < MOST_MEMOS; i++)
        release_memo(&memos->items[i]);
}
