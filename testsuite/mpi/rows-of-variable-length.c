/* A length counts whole rows, also where their width is known only when the program runs. */
/* { dg-spar-compare mpi } */
#include "parts/common.h"

static int channels = 3;

struct cell {
    int value;
    char *label;
};

SPAR_STAGE static void ramp(int width, int (*row)[width] SPAR_LEN("1")) {
    observe_remote();
    for (int x = 0; x < width; x++) (*row)[x] += x;
}

/* The length stands on the prototype, whose parameters have other names. */
SPAR_STAGE static long total(int n, int w, const int (*band)[w] SPAR_LEN("n"));

SPAR_STAGE static void shade(int height, int width, short (*block)[height][width * channels + 1] SPAR_LEN("2")) {
    observe_remote();
    block[1][height - 1][width * channels] = height * width;
}

SPAR_STAGE static size_t label_bytes(int width, const struct cell (*row)[width] SPAR_LEN("1"),
                                     const int bounded[2][width]) {
    observe_remote();
    return strlen((*row)[width - 1].label) + bounded[1][width - 1];
}

static long total(int rows, int width, const int (*band)[width]) {
    observe_remote();
    long sum = 0;
    for (int y = 0; y < rows; y++)
        for (int x = 0; x < width; x++) sum += band[y][x];
    return sum;
}

int main(int argc, char **argv) {
    (void)argv;
    int width = argc + 8;
    int(*grid)[width] = calloc(20, sizeof *grid);
#pragma spar stream
    for (int y = 0; y < 20; y++) ramp(width, &grid[y]);
#pragma spar stream
    for (int y = 0; y < 20; y += 4) printf("%ld\n", total(1 + y / 8, width, grid + y));

#pragma spar stream
    for (int height = 1; height < 9; height++) {
        short(*block)[height][width * channels + 1] = calloc(2, sizeof *block);
        shade(height, width, block);
        printf("%d\n", block[1][height - 1][width * channels]);
        free(block);
    }

    struct cell(*cells)[width] = calloc(9, sizeof *cells);
    for (int y = 0; y < 9; y++) cells[y][width - 1].label = numbered("cell", y * y * y);
#pragma spar stream
    for (int y = 0; y < 9; y++) printf("%zu\n", label_bytes(width, cells + y, grid + y));
    for (int y = 0; y < 9; y++) free(cells[y][width - 1].label);
    free(cells);
    free(grid);
}
