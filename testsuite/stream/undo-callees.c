/* After a jump, what callees wrote for the later items is put back, at any size. */
/* { dg-spar-compare threads } */
#include "observe.h"
#include <spar.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROWS = 24, WIDTH = 40000, LAST = 5 };

struct record {
    int value, is_done;
    char label[16];
};

/* The item that leaves is slow, so later ones get ahead. */
static int is_last(int item) {
    observe_sleep(item == LAST ? 20000 : 0);
    return item == LAST;
}

SPAR_STAGE static int finish(struct record *record) {
    if (is_last(record->value)) return 1;
    sprintf(record->label, "%d", record->value *= 10);
    record->is_done = 1;
    return 0;
}

SPAR_STAGE static int brighten(int *row, int width, int y) {
    if (y >= ROWS - 1) return 0;
    for (int x = 0; x < width; x++)
        if (x % 3) row[x] += x + y;
    return is_last(y);
}

SPAR_STAGE static int mark_column(int *image, int width, int x) {
    for (int y = 0; y < ROWS; y++) image[y * width + x] ^= 1 + x;
    return is_last(x);
}

SPAR_STAGE static int add(int *total, int item) {
    *total = *total * 7 + item;
    return is_last(item);
}

SPAR_STAGE static int clear(int *row, int y) {
    memset(row, y, 100 * sizeof *row);
    return is_last(y);
}

SPAR_STAGE static int capitalize(char *text, int item) {
    for (char *at = text; *at; at++) *at += 'A' - 'a';
    return is_last(item);
}

SPAR_STAGE static int check(int item) { return is_last(item); }

static void print_digest(const void *memory, size_t bytes) {
    unsigned digest = 0;
    for (size_t i = 0; i < bytes; i++) digest = digest * 31 + ((const unsigned char *)memory)[i];
    printf("%u\n", digest);
}

static void scatter(int *table, int seed) {
    for (int i = 0; i < 5; i++) table[seed = (seed * 75 + 74) % 30011] += i;
}

static void run(struct record *records, int *image, const int *keys) {
#pragma spar stream
    for (int i = 0; i < ROWS; i++)
        if (finish(&records[i])) break;
    print_digest(records, ROWS * sizeof *records);
#pragma spar stream
    for (int y = 0; y < ROWS + 3; y++)
        if (brighten(image + y * WIDTH, WIDTH, y)) break;
#pragma spar stream
    for (int x = 0; x < ROWS; x++)
        if (mark_column(image, WIDTH, x)) break;
#pragma spar stream
    for (int i = 0; i < ROWS; i++)
        if (add(&image[keys[i % 8]], i)) break;
#pragma spar stream
    for (int y = 0; y < ROWS; y++)
        if (clear(image + 500 + y * WIDTH, y)) break;
    print_digest(image, ROWS * WIDTH * sizeof *image);

    char *words[ROWS];
    for (int i = 0; i < ROWS; i++) words[i] = memset(calloc(1, 10 * i + 2), 'a' + i, 10 * i + 1);
#pragma spar stream
    for (int i = 0; i < ROWS; i++)
        if (capitalize(words[i], i)) break;
    for (int i = 0; i < ROWS; i++) {
        puts(words[i]);
        free(words[i]);
    }

    int table[30011] = {0};
#pragma spar stream
    for (int i = 0; i < ROWS; i++) {
        scatter(table, i);
        if (check(i)) break;
    }
    print_digest(table, sizeof table);
}

int main(void) {
    static struct record records[ROWS];
    for (int i = 0; i < ROWS; i++) records[i].value = i;
    int *image = calloc(ROWS * WIDTH, sizeof *image);
    run(records, image, (const int[]){0, 1, 2, 3, 4, 5, 1, 0});
    free(image);
}
