/* Each operation that a length may have gives the right count on the rank that sends the array. */
/* { dg-spar-compare mpi } */
#include "parts/common.h"

enum { ROOM = 64 };

static struct {
    char unused;
    short scale;
} settings = {0, -3};

struct shape {
    long rows;
    signed char offset;
};

/* The arrays lie inside one block, so only their lengths say how much of it to send. */
struct item {
    unsigned low : 3, width : 9;
    int shift : 5;
    unsigned short total;
    const struct shape *shape;
    const int *by_bits __attribute__((spar_len("width + shift")));
    const int *by_pointer __attribute__((spar_len("shape->rows * 2 + shape->offset")));
    const int *by_division __attribute__((spar_len("total / 1000 - total % 7")));
    const int *by_global __attribute__((spar_len("0 - settings.scale * low")));
};

static long sum(const int *values, long count) {
    long total = 0;
    for (long k = 0; k < count; k++) total += values[k] * (k + 1);
    return total;
}

SPAR_STAGE static long digest(const struct item *item) {
    observe_remote();
    return sum(item->by_bits, item->width + item->shift) +
           sum(item->by_pointer, item->shape->rows * 2 + item->shape->offset) +
           sum(item->by_division, item->total / 1000 - item->total % 7) + sum(item->by_global, 3 * item->low);
}

SPAR_STAGE static long bounded(int n, const int least[n < 9 ? n : 9], const int most[n > 9 ? n : 9],
                               const int shifted[((n << 2) & 28) + (n >> 1)]) {
    observe_remote();
    return sum(least, n < 9 ? n : 9) + sum(most, n > 9 ? n : 9) + sum(shifted, ((n << 2) & 28) + (n >> 1));
}

int main(void) {
#pragma spar stream
    for (int i = 2; i < 20; i++) {
        int *block = malloc(5 * ROOM * sizeof *block), *cells = block + 1;
        for (int k = 0; k < 5 * ROOM; k++) block[k] = k * i + 1;
        struct shape shape = {.rows = i + 4, .offset = -5};
        struct item item = {.low = i % 8,
                            .width = i + 16,
                            .shift = -(i % 16),
                            .total = 40000 + 501 * i,
                            .shape = &shape,
                            .by_bits = cells,
                            .by_pointer = cells + ROOM,
                            .by_division = cells + 2 * ROOM,
                            .by_global = cells + 3 * ROOM};
        long first = bounded(i, cells, cells + ROOM, cells + 2 * ROOM);
        printf("%ld %ld\n", first, digest(&item));
        free(block);
    }
}
