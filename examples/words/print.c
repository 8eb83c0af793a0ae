#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "counts.h"

enum { LARGE_COUNT = 1024 };

struct word {
    const char *spelling;
    size_t length, count;
};

static int compare(const void *left, const void *right) {
    const struct word *a = left, *b = right;
    if (a->count != b->count) return a->count > b->count ? -1 : 1;
    int order = memcmp(a->spelling, b->spelling, a->length < b->length ? a->length : b->length);
    return order ? order : (a->length > b->length) - (a->length < b->length);
}

/* Most words are rare, and need not be sorted. */
void print_counts(const struct counts *counts, size_t most) {
    size_t total = 0, words_by_count[LARGE_COUNT + 1] = {0}, least = LARGE_COUNT + 1, candidates = 0;
    for (size_t i = 0; i < counts->room; i++) {
        size_t count = counts->entries[i].count;
        total += count;
        words_by_count[count < LARGE_COUNT ? count : LARGE_COUNT]++;
    }
    while (least > 1 && candidates < most) candidates += words_by_count[--least];
    struct word *words = calloc(candidates + 1, sizeof *words), *next = words;
    if (!words) errx(EXIT_FAILURE, "out of memory");
    for (size_t i = 0; i < counts->room; i++) {
        const struct entry *entry = &counts->entries[i];
        if (entry->count >= least)
            *next++ = (struct word){counts->spellings + entry->spelling, entry->length, entry->count};
    }
    qsort(words, candidates, sizeof *words, compare);
    printf("%zu words, %zu different\n", total, counts->words);
    for (size_t i = 0; i < candidates && i < most; i++)
        printf("%zu %.*s\n", words[i].count, (int)words[i].length, words[i].spelling);
    free(words);
}
