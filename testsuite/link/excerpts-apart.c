/* Items still overlap where the structs that a stage's statements fill lead to different rows. */
/* { dg-spar-compare threads } */
/* { dg-additional-sources "parts/context-takers.c" } */
#include "parts/contexts.h"
#include <stdio.h>
#include <stdlib.h>

enum { WIDTH = 50, HEIGHT = 40 };

static void stir_rows(unsigned **rows, int width) {
#pragma spar stream
    for (int y = 0; y < HEIGHT; y++) {
#pragma spar stage
        {
            struct strip strip = {rows[y], width, 0};
            stir(&strip, 0);
        }
    }
#pragma spar stream
    for (int y = 0; y < HEIGHT; y++) {
#pragma spar stage
        {
            struct strip strip;
            begin_strip(&strip, rows[y], width, 0);
            stir(&strip, 1);
        }
        if (y == HEIGHT - 5) break;
    }
#pragma spar gpu
    for (int y = 0; y < HEIGHT; y++) {
        struct strip strip;
        begin_strip(&strip, rows[y], width, 0);
        stir(&strip, 2);
    }
}

int main(void) {
    unsigned *cells = calloc(WIDTH * HEIGHT, sizeof *cells), *rows[HEIGHT], digest = 0;
    for (int y = 0; y < HEIGHT; y++) rows[y] = cells + y * WIDTH;
    stir_rows(rows, WIDTH);
    for (int i = 0; i < WIDTH * HEIGHT; i++) digest = digest * 31 + cells[i];
    printf("%u\n", digest);
    free(cells);
}
