/* How often each word occurs.  A word is a run of letters and digits, in which the case of A to Z does not matter. */
#ifndef COUNTS_H
#define COUNTS_H

#include <stddef.h>
#include <stdint.h>

#include "text.h"

struct entry {
    uint32_t hash, length;
    size_t spelling; /* its place in `spellings` */
    size_t count;    /* 0 in a free entry */
};

/* A hash table, which starts zeroed. */
struct counts {
    size_t words, room;
    struct entry *entries;
    size_t spellings_size, spellings_room;
    char *spellings;
};

__attribute__((spar_stage)) void count_line(struct counts *counts, const char *line __attribute__((spar_len("length"))),
                                            size_t length);

/* Empties `from`. */
__attribute__((spar_stage)) void merge_counts(struct counts *into, struct counts *from);

void free_counts(struct counts *counts);

/* Prints the totals, and the commonest words. */
void print_counts(const struct counts *counts, size_t most);

struct counts count_text(const struct text *text);

#endif
