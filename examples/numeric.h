/* What the numeric examples share: their command line, their memory and their output. */
#ifndef NUMERIC_H
#define NUMERIC_H

#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include "count.h"

/* Replaces the defaults in counts with those on the command line, of which none may pass its entry in most. */
static inline void read_counts(int argc, char **argv, const char *usage, int number, int counts[number],
                               const int most[number]) {
    if (argc > 1 && strcmp(argv[1], "--help") == 0) {
        printf("usage: %s %s\n", argv[0], usage);
        exit(EXIT_SUCCESS);
    }
    if (argc - 1 > number) errx(EXIT_FAILURE, "too many arguments; try --help");
    for (int i = 1; i < argc; i++)
        if ((counts[i - 1] = parse_count(argv[i])) > most[i - 1])
            errx(EXIT_FAILURE, "%s is too large; the limit is %d", argv[i], most[i - 1]);
}

static inline void *allocate(size_t count, size_t size) {
    void *memory = calloc(count, size);
    if (!memory) errx(EXIT_FAILURE, "not enough memory; choose a smaller size");
    return memory;
}

/* A number from 0 to 255 that looks random, and is the same on every machine. */
static inline int noise(size_t index) {
    return (int)((uint32_t)index * (uint32_t)(index >> 3 | 1) * 2654435761u >> 24);
}

/* Changes with any bit of an array of floats or doubles. */
static inline void print_digest(const void *array, size_t bytes) {
    uint64_t sum = 0, weighted = 0;
    for (size_t i = 0; i + sizeof(uint32_t) <= bytes; i += sizeof(uint32_t)) {
        uint32_t word;
        memcpy(&word, (const char *)array + i, sizeof word);
        weighted += sum += word;
    }
    printf("digest %016llx\n", (unsigned long long)(sum ^ weighted));
}

#endif
