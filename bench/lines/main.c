/* A line filter twice: with the pragma alone, and cut and batched by hand. */
#define _POSIX_C_SOURCE 200809L
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../timer.h"
#include "count.h"

enum { LINE_BYTES = 64, BATCH_LINES = 256 };

static uint64_t digest(const char *line, uint64_t steps) {
    uint64_t chain = 1;
    for (; *line; line++) chain = chain * 31 + (unsigned char)*line * 2;
    while (steps--) chain *= chain + 2;
    return chain;
}

static void filter(FILE *input, uint64_t steps) {
    char line[LINE_BYTES];
#pragma spar stream
    while (fgets(line, sizeof line, input)) printf("%" PRIx64 " %s", digest(line, steps), line);
}

struct batch {
    size_t count, size;
    char lines[BATCH_LINES][LINE_BYTES], text[BATCH_LINES * (LINE_BYTES + 20)];
};

__attribute__((spar_stage)) static void filter_batch(struct batch *batch, uint64_t steps) {
    batch->size = 0;
    for (size_t i = 0; i < batch->count; i++)
        batch->size += (size_t)sprintf(batch->text + batch->size, "%" PRIx64 " %s", digest(batch->lines[i], steps),
                                       batch->lines[i]);
}

static void filter_by_hand(FILE *input, uint64_t steps) {
#pragma spar stream
    for (;;) {
        struct batch batch;
        batch.count = 0;
        while (batch.count < BATCH_LINES && fgets(batch.lines[batch.count], LINE_BYTES, input)) batch.count++;
        if (!batch.count) break;
        filter_batch(&batch, steps);
        fwrite(batch.text, 1, batch.size, stdout);
    }
}

int main(int argc, char **argv) {
    if (argc != 3 && argc != 4) errx(EXIT_FAILURE, "usage: %s LINES STEPS [by-hand]", argv[0]);
    uint64_t lines = parse_count(argv[1]), steps = parse_count(argv[2]);
    FILE *input = tmpfile();
    if (!input) err(EXIT_FAILURE, "cannot make a temporary file");
    for (uint64_t i = 0; i < lines; i++) fprintf(input, "line %" PRIu64 " of the input, with %" PRIu64 "\n", i, i * i);
    rewind(input);
    long long start = nanoseconds();
    if (argc == 4)
        filter_by_hand(input, steps);
    else
        filter(input, steps);
    fflush(stdout);
    report_time_since(start);
    fclose(input);
}
