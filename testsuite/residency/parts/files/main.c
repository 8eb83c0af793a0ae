#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "field.h"

static struct field field;

void add_table(struct field *target) {
    float *cells = target->cells;
#pragma spar gpu
    for (int i = 0; i < N; i++) cells[i] += table[i];
}

static void show(void) { printf("%a %a %d\n", field.cells[3], field.cells[N - 1], field.steps); }

static void copy_and_clear(void) {
    float *cells = field.cells, *other = field.other;
#pragma spar gpu
    for (int i = 0; i < N; i++) cells[i] += other[i] + 1;
    memcpy(other, cells, N * sizeof *cells);
    memset(cells, 0, N / 2 * sizeof *cells);
}

static void sample(void) {
    float sum = 0;
    for (int k = 0; k < 16; k++) sum += field.cells[k * (N / 16)];
    printf("%a\n", sum);
}

int main(int argc, char **argv) {
    void (*const parts[])(struct field *) = {add_table, smooth, scale};
    field = (struct field){.cells = calloc(N, sizeof(float)), .other = calloc(N, sizeof(float))};
    for (int i = 0; i < N; i++) table[i] = i % 7;
    atexit(show);
    char kind = argv[argc - 1][0];
    if (kind == 'l') run_elsewhere(&field);
    for (int step = 0; step < STEPS && kind != 'l'; step++) {
        add_table(&field);
        if (kind == 'f') smooth(&field), scale(&field);
        if (kind == 'p') parts[step % 3](&field);
        if (kind == 'h') lap("step"), printf("%a\n", first_of(&field)), poke(field.cells + 3), check(step);
        if (kind == 't') poke_table(3);
        if (kind == 'm') copy_and_clear();
        if (kind == 's') sample();
    }
}
