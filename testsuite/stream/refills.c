/* Each item gets its own copy of what the source refills, however the source comes by the buffer. */
/* { dg-spar-compare threads mpi serial } */
#define _GNU_SOURCE
#include "observe.h"
#include <dirent.h>
#include <spar.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ITEMS = 40 };

/* Gives the source time to get ahead. */
SPAR_STAGE static int measure(const char *text) {
    observe_sleep(300);
    return atoi(text) * 7 + strlen(text);
}

static FILE *input;

static void array(void) {
    char line[100];
#pragma spar stream
    while (fgets(line, sizeof line, input)) printf("%d %s", measure(line), line);
    printf("last: %s", line);
}

static void on_heap(void) {
    char *line = malloc(100);
#pragma spar stream
    while (fgets(line, 100, input)) printf("%d\n", measure(line));
    free(line);
}

static void result_of_fgets(void) {
    char line[100], *read;
#pragma spar stream
    while ((read = fgets(line, sizeof line, input))) printf("%d\n", measure(read));
}

static void only_in_sink(void) {
    char *line = NULL;
    size_t room = 0;
#pragma spar stream
    while (getline(&line, &room, input) > 0) {
        int result = measure("12");
        printf("%d %s", result, line);
    }
    free(line);
}

struct reader {
    char *buffer;
    size_t size;
    long number;
};

static void member_by_pointer(struct reader *reader) {
#pragma spar stream
    while (fgets(reader->buffer, reader->size, input)) printf("%d\n", measure(reader->buffer));
}

static void member(void) {
    struct reader reader = {malloc(80), 80};
#pragma spar stream
    while (fgets(reader.buffer, reader.size, input)) printf("%d\n", measure(reader.buffer));
    rewind(input);
    member_by_pointer(&reader);
    free(reader.buffer);
}

static char *advance(struct reader *reader) {
    if (getline(&reader->buffer, &reader->size, input) < 0) return NULL;
    reader->number++;
    return reader->buffer;
}

static void through_reader(void) {
    struct reader reader = {0};
    char *line;
#pragma spar stream
    while ((line = advance(&reader))) printf("%ld %d\n", reader.number, measure(line));
    free(reader.buffer);
}

static void two_readers(void) {
    struct reader *readers[2] = {calloc(1, sizeof **readers), calloc(1, sizeof **readers)};
#pragma spar stream
    while (advance(readers[0]) && advance(readers[1])) printf("%d %s", measure(readers[1]->buffer), readers[0]->buffer);
    for (int i = 0; i < 2; i++) free(readers[i]->buffer), free(readers[i]);
}

static void reallocated(void) {
    char *text = NULL;
#pragma spar stream
    for (int i = 0; i < ITEMS; i++) {
        text = realloc(text, 20 + i * 50);
        sprintf(text, "%d", i * i);
        printf("%d\n", measure(text));
    }
    free(text);
}

static void sometimes_replaced(void) {
    char *text = malloc(20), *old[ITEMS] = {0};
#pragma spar stream
    for (int i = 0; i < ITEMS; i++) {
        if (i % 9 == 0) old[i] = text, text = malloc(20);
        sprintf(text, "%d", i * 3);
        printf("%d\n", measure(text));
    }
    for (int i = 0; i < ITEMS; i++) free(old[i]);
    free(text);
}

static char *replace_line(void) {
    static char *line;
    free(line);
    line = malloc(20);
    return fgets(line, 20, input);
}

static void freed_by_helper(void) {
    char *line;
#pragma spar stream
    while ((line = replace_line())) printf("%d\n", measure(line));
}

static void freed_by_source(void) {
    char line[20];
#pragma spar stream
    while (fgets(line, sizeof line, input)) {
        static char *kept;
        free(kept);
        kept = strdup(line);
        printf("%d\n", measure(kept));
    }
}

static char *read_into_static(void) {
    static char line[20];
    return fgets(line, sizeof line, input);
}

static void static_in_helper(void) {
    char *line;
#pragma spar stream
    while ((line = read_into_static())) printf("%d\n", measure(line));
}

static char *next_in_ring(void) {
    static char ring[4][20];
    static int place;
    place = (place + 1) & 3;
    return ring[place];
}

static void rings(void) {
    char flat[80], *place = flat, rows[4][20];
    int row = 0;
#pragma spar stream
    for (int i = 0; i < 9; i++) {
        place += 20;
        if (place == flat + 80) place = flat;
        fgets(place, 20, input);
        printf("%d\n", measure(place));
    }
#pragma spar stream
    for (int i = 0; i < 9; i++) {
        fgets(rows[row], 20, input);
        printf("%d\n", measure(rows[row]));
        row = (row + 1) % 4;
    }
#pragma spar stream
    for (int i = 0; i < 9; i++) {
        if (++row == 4) row = 0;
        fgets(rows[row], 20, input);
        printf("%d\n", measure(rows[row]));
    }
#pragma spar stream
    for (int i = 0; i < 9; i++) {
        char *line = next_in_ring();
        fgets(line, 20, input);
        printf("%d\n", measure(line));
    }
}

struct record {
    char text[6];
    short check;
};

SPAR_STAGE static int weigh(const struct record *record) {
    observe_sleep(300);
    return record->text[0] * record->text[5] + record->check;
}

static void records(void) {
    struct record record;
#pragma spar stream
    while (fread(&record, sizeof record, 1, input)) printf("%d\n", weigh(&record));
}

static void folder(void) {
    DIR *entries = opendir("/usr/include/arpa");
    struct dirent *entry;
#pragma spar stream
    while ((entry = readdir(entries))) printf("%d %s\n", measure(entry->d_name), entry->d_name);
    closedir(entries);
}

SPAR_STAGE static int add_up(const int *values, int count) {
    int sum = 0;
    observe_sleep(300);
    while (count--) sum = sum * 3 + values[count];
    return sum;
}

/* What the source leaves from earlier items is part of the copy. */
static void partly_refilled(void) {
    int recent[8] = {0}, pair[2] = {0}, length = 0;
    char text[200], name[9];
#pragma spar stream
    for (int i = 0; i < ITEMS; i++) {
        recent[i % 8] = i;
        length += sprintf(text + length, "%d", i % 10);
        pair[0] = i;
        if (i % 10 == 0) pair[1] = i, sprintf(name, "%d", i);
        printf("%d %d %d %s\n", add_up(recent, 8), add_up(pair, 2), measure(name), text);
    }
}

static void length_from_clause(void) {
    int pool[64], *values, count;
#pragma spar stream copy(values[count])
    for (int i = 0; i < ITEMS; i++) {
        count = 1 + i % 7;
        values = pool + i % 5;
        for (int k = 0; k < count; k++) values[k] = i + k;
        printf("%d\n", add_up(values, count));
    }
}

static void next_digits(char *digits) {
    int length = 0;
    for (int c; (c = getc(input)) != '\n';) digits[length++] = c;
    digits[length] = 0;
}

/* The items get the buffer itself while copying it would take longer than their work. */
static void outsized(void) {
    char *digits = calloc(48 << 20, 1);
#pragma spar stream
    for (int i = 0; i < ITEMS; i++) {
        next_digits(digits);
        printf("%d\n", measure(digits));
    }
    printf("last: %s\n", digits);
    free(digits);
}

int main(void) {
    void (*const shapes[])(void) = {array,           on_heap,         result_of_fgets,  only_in_sink,
                                    member,          through_reader,  reallocated,      sometimes_replaced,
                                    freed_by_helper, freed_by_source, static_in_helper, rings,
                                    records,         folder,          partly_refilled,  length_from_clause,
                                    two_readers,     outsized};
    input = tmpfile();
    for (int i = 0; i < ITEMS; i++) fprintf(input, "%d\n", i * i * (i % 3 ? 37 : 1));
    for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++) {
        rewind(input);
        shapes[i]();
    }
}
