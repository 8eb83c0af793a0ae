#include "counts.h"

#include <err.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* A longer run of letters counts as its first so many bytes. */
enum { LONGEST_WORD = 255, FIRST_ROOM = 1024 };

static void *checked(void *memory) {
    if (!memory) errx(EXIT_FAILURE, "out of memory");
    return memory;
}

static void grow(struct counts *counts) {
    size_t room = counts->room ? 2 * counts->room : FIRST_ROOM;
    struct entry *entries = checked(calloc(room, sizeof *entries));
    for (size_t i = 0; i < counts->room; i++) {
        if (!counts->entries[i].count) continue;
        size_t place = counts->entries[i].hash & (room - 1);
        while (entries[place].count) place = (place + 1) & (room - 1);
        entries[place] = counts->entries[i];
    }
    free(counts->entries);
    counts->entries = entries;
    counts->room = room;
}

static size_t keep_spelling(struct counts *counts, const char *word, size_t length) {
    if (counts->spellings_size + length > counts->spellings_room) {
        counts->spellings_room = 2 * counts->spellings_room + FIRST_ROOM;
        counts->spellings = checked(realloc(counts->spellings, counts->spellings_room));
    }
    memcpy(counts->spellings + counts->spellings_size, word, length);
    counts->spellings_size += length;
    return counts->spellings_size - length;
}

static void add_word(struct counts *counts, const char *word, uint32_t length, uint32_t hash, size_t count) {
    if (2 * counts->words >= counts->room) grow(counts);
    for (size_t place = hash;; place++) {
        struct entry *entry = &counts->entries[place & (counts->room - 1)];
        if (!entry->count) {
            *entry = (struct entry){hash, length, keep_spelling(counts, word, length), 0};
            counts->words++;
        } else if (entry->hash != hash || entry->length != length ||
                   memcmp(counts->spellings + entry->spelling, word, length) != 0) {
            continue;
        }
        entry->count += count;
        return;
    }
}

/* How many bytes at `next` part two words: ASCII other than letters and digits; or in UTF-8, Latin-1's signs, the
   general punctuation (dashes, curly quotes), or a byte-order mark. */
static size_t separator_length(const unsigned char *next, const unsigned char *end) {
    if (*next < 0x80) return (unsigned)((*next | 0x20) - 'a') >= 26 && (unsigned)(*next - '0') >= 10;
    if (*next == 0xc2 && end - next >= 2 && (next[1] & 0xc0) == 0x80) return 2;
    if (end - next < 3) return 0;
    bool is_punctuation = next[0] == 0xe2 && (next[1] & 0xfe) == 0x80;
    return is_punctuation || (next[0] == 0xef && next[1] == 0xbb && next[2] == 0xbf) ? 3 : 0;
}

void count_line(struct counts *counts, const char *line, size_t length) {
    const unsigned char *next = (const unsigned char *)line, *end = next + length;
    while (next < end) {
        char word[LONGEST_WORD];
        uint32_t letters = 0, hash = 2166136261u;
        size_t gap = 0;
        for (; next < end && !(gap = separator_length(next, end)); next++) {
            if (letters == LONGEST_WORD) continue;
            unsigned char letter = *next < 0x80 ? *next | 0x20 : *next;
            word[letters++] = letter;
            hash = (hash ^ letter) * 16777619u;
        }
        next += gap;
        if (letters) add_word(counts, word, letters, hash ^ hash >> 15, 1);
    }
}

void merge_counts(struct counts *into, struct counts *from) {
    if (into->words < from->words) {
        struct counts smaller = *into;
        *into = *from;
        *from = smaller;
    }
    for (size_t i = 0; i < from->room; i++) {
        const struct entry *entry = &from->entries[i];
        if (entry->count) add_word(into, from->spellings + entry->spelling, entry->length, entry->hash, entry->count);
    }
    free_counts(from);
}

void free_counts(struct counts *counts) {
    free(counts->entries);
    free(counts->spellings);
    *counts = (struct counts){0};
}
