/* Rows that reach another file inside a struct are told apart by its members, so their updates overlap. */
/* { dg-spar-compare threads } */
/* { dg-additional-sources "parts/context-makers.c parts/context-takers.c" } */
#include "parts/contexts.h"
#include <stdio.h>
#include <stdlib.h>

enum { WIDTH = 50, HEIGHT = 40 };

static void stir_near_row(unsigned *cells, int width, int y, int slot) {
    struct strip strip = {cells, width, y};
    stir(&strip, slot);
}

static void stir_rows(unsigned *cells, int width) {
#pragma spar stream stage(stir_row)
    for (int y = 0; y < HEIGHT; y++) stir_row(cells + y * width, width, 0, 0);
#pragma spar stream stage(stir_begun_row)
    for (int y = 0; y < HEIGHT; y++) stir_begun_row(cells + y * width, width, 0, 1);
#pragma spar stream stage(stir_near_row)
    for (int y = 0; y < HEIGHT; y++) stir_near_row(cells + y * width, width, 0, 2);
#pragma spar stream stage(stir_copy)
    for (int y = 0; y < HEIGHT; y++) stir_copy((struct strip){cells + y * width, width, 0}, 3);
#pragma spar stream stage(stir)
    for (int y = 0; y < HEIGHT; y++) {
        struct strip strip = {cells + y * width, width, 0};
        stir(&strip, 4);
    }
#pragma spar gpu
    for (int y = 0; y < HEIGHT; y++) stir_row(cells + y * width, width, 0, 5);
#pragma spar gpu
    for (int y = 0; y < HEIGHT; y++) stir_copy((struct strip){cells + y * width, width, 0}, 6);
}

int main(void) {
    unsigned *cells = calloc(WIDTH * HEIGHT, sizeof *cells), digest = 0;
    stir_rows(cells, WIDTH);
    for (int i = 0; i < WIDTH * HEIGHT; i++) digest = digest * 31 + cells[i];
    printf("%u\n", digest);
    free(cells);
}
