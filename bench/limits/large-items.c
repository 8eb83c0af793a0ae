/* Times rounds of a stream over items of 1 MB, whose stage reads or changes a word in every cache line.  The items are
   filled beforehand, so that the source and the sink cost nothing. */
#define _POSIX_C_SOURCE 200809L
#include <inttypes.h>
#include <stdbool.h>
#include <string.h>

#include "../timer.h"
#include "count.h"

enum { WORDS = 1000000 / sizeof(uint64_t), WORDS_PER_LINE = 64 / sizeof(uint64_t) };

__attribute__((spar_stage)) static uint64_t read_lines(int count, const uint64_t words[count]) {
    uint64_t sum = 0;
    for (int i = 0; i < count; i += WORDS_PER_LINE) sum += words[i];
    return sum;
}

__attribute__((spar_stage)) static uint64_t change_lines(int count, uint64_t words[count]) {
    uint64_t sum = 0;
    for (int i = 0; i < count; i += WORDS_PER_LINE) sum += words[i] = words[i] * 3 + 1;
    return sum;
}

static uint64_t read_items(int items, const uint64_t *words, uint64_t checksum) {
#pragma spar stream
    for (long i = 0; i < items; i++) checksum = checksum * 31 + read_lines(WORDS, &words[i * WORDS]);
    return checksum;
}

static uint64_t change_items(int items, uint64_t *words, uint64_t checksum) {
#pragma spar stream
    for (long i = 0; i < items; i++) checksum = checksum * 31 + change_lines(WORDS, &words[i * WORDS]);
    return checksum;
}

static uint64_t run_rounds(int rounds, bool change, int items, uint64_t *words) {
    uint64_t checksum = 0;
    for (int round = 0; round < rounds; round++)
        checksum = change ? change_items(items, words, checksum) : read_items(items, words, checksum);
    return checksum;
}

int main(int argc, char **argv) {
    if (argc != 4 || (strcmp(argv[1], "read") != 0 && strcmp(argv[1], "change") != 0))
        errx(EXIT_FAILURE, "usage: %s read|change ITEMS ROUNDS", argv[0]);
    bool change = strcmp(argv[1], "change") == 0;
    int items = parse_count(argv[2]), rounds = parse_count(argv[3]);
    size_t count = (size_t)items * WORDS;
    uint64_t *words = malloc(count * sizeof *words);
    if (!words) errx(EXIT_FAILURE, "out of memory");
    for (size_t i = 0; i < count; i++) words[i] = i;
    run_rounds(1, change, items, words);
    long long start = nanoseconds();
    uint64_t checksum = run_rounds(rounds, change, items, words);
    report_time_since(start);
    printf("%" PRIu64 "\n", checksum);
    free(words);
}
