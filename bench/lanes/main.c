/* lanes NAME REPEATS: times one loop, and prints a digest of all that the loops may write. */
#define _POSIX_C_SOURCE 200809L
#include <stdlib.h>
#include <string.h>

#include "../timer.h"
#include "lanes.h"

enum { CELLS = 1 << 21, SIDE = 700 };

static struct {
    double reals[2][CELLS];
    float floats[2][CELLS];
    int keys[CELLS], sorted[CELLS];
    uint8_t bytes[3 * CELLS];
} in;

static struct {
    double reals[2][CELLS];
    float floats[CELLS];
    int numbers[CELLS];
    uint32_t words[CELLS];
    uint8_t bytes[CELLS];
} out;

static void fill(void) {
    uint64_t state = 7;
    for (int i = 0; i < 2 * CELLS; i++) {
        state = state * 2862933555777941757u + 3037000493u;
        in.floats[i % 2][i / 2] = in.reals[i % 2][i / 2] = (state >> 40) / 16777216.0;
        in.keys[i / 2] = state >> 48;
        in.sorted[i / 2] = i;
        in.bytes[i] = in.bytes[CELLS + i] = state >> 32;
    }
    memset(&out, 1, sizeof out);
}

static uint64_t digest(void) {
    uint64_t sum = 0, word;
    for (size_t at = 0; at < sizeof out; at += sizeof word) {
        memcpy(&word, (char *)&out + at, sizeof word);
        sum = (sum ^ sum >> 32) * 31 + word;
    }
    return sum;
}

static double **rows_of(double *cells, double **rows) {
    for (int i = 0; i < SIDE; i++) rows[i] = cells + i * SIDE;
    return rows;
}

/* Returns 0 if there is no such loop. */
static int run(const char *name, int repeats) {
    static double *rows[3][SIDE];
    const struct body *bodies = (const struct body *)in.floats[0];
    struct matrix left = {SIDE, SIDE, in.reals[0]}, right = {SIDE, SIDE, in.reals[1]},
                  result = {SIDE, SIDE, out.reals[0]};
#define LOOP(its_name, call)                                                                                           \
    if (!strcmp(name, its_name)) {                                                                                     \
        for (int i = 0; i < repeats; i++) call;                                                                        \
        return 1;                                                                                                      \
    }
    LOOP("mandelbrot", mandelbrot(1200, 250, out.numbers))
    LOOP("gravity", gravity(8192, bodies, (struct body *)out.floats))
    LOOP("nearest", nearest(100000, 50, 20, in.floats[0], in.floats[1], out.numbers))
    LOOP("convolve", convolve(1400, 9, in.floats[0], in.floats[1], out.floats))
    LOOP("multiply-structs", multiply_structs(&left, &right, &result))
    LOOP("multiply-rows", multiply_rows(SIDE, rows_of(left.cells, rows[0]), rows_of(right.cells, rows[1]),
                                        rows_of(result.cells, rows[2])))
    LOOP("shortest-pairs", shortest_pairs(SIDE, in.floats[0], out.floats))
    LOOP("distances", distances(1400, 100, in.floats[0], out.floats))
    LOOP("layer", layer(512, 768, 500, in.floats[0], in.floats[1], out.floats))
    LOOP("tridiagonal", solve_tridiagonal(2000, 250, in.reals[0], in.reals[1], out.reals[0], out.reals[1]))
    LOOP("column-peaks", column_peaks(1000, 2000, in.floats[0], out.floats))
    LOOP("sharpen", sharpen(1920, 1080, in.bytes, out.bytes))
    LOOP("grey", to_grey(CELLS, in.bytes, out.bytes))
    LOOP("match-blocks", match_blocks(800, 600, in.bytes, in.bytes + CELLS, out.numbers))
    LOOP("life", life(1400, in.bytes, out.bytes))
    LOOP("spheres", trace_spheres(800, 60, bodies, out.floats))
    LOOP("collatz", collatz(500000, out.numbers))
    LOOP("cipher", cipher(CELLS / 4, out.words))
    LOOP("cube-roots", cube_roots(CELLS, in.reals[0], out.reals[0]))
    LOOP("polynomial", polynomial(CELLS, 40, in.reals[0], in.reals[1], out.reals[0]))
    LOOP("search", search(CELLS / 2, 30000, in.sorted, in.keys, out.numbers))
    LOOP("hits", out.numbers[0] += (int)count_hits(100000, 400))
    LOOP("oscillate", oscillate(30000, 1000, in.floats[0], out.floats))
    LOOP("filter", filter(CELLS / 2, 100, in.reals[0], in.reals[1], out.reals[0]))
    return 0;
}

int main(int argc, char **argv) {
    if (argc != 3) return fputs("usage: lanes NAME REPEATS\n", stderr), 2;
    fill();
    long long start = nanoseconds();
    if (!run(argv[1], atoi(argv[2]))) return fprintf(stderr, "lanes: no loop is called %s\n", argv[1]), 2;
    report_time_since(start);
    printf("%llx\n", (unsigned long long)digest());
}
