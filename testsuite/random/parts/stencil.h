/* What the programs of stencils.py share. */
#include <limits.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { ROWS = 5, LONGEST = 129 };

typedef unsigned long cells[ROWS][LONGEST + 1];

struct size {
    int width, margin;
};

int global_width;
static const unsigned table[64] = {3, 1, 4, 1, 5, 9, 2, 6, [40] = 5, 3, 5};

#define CLAMP(type)                                                                                                    \
    static inline type clamp_##type(type at, type low, type high) {                                                    \
        if (at < low) at = low;                                                                                        \
        if (at > high) at = high;                                                                                      \
        return at;                                                                                                     \
    }
CLAMP(int)
CLAMP(long)
CLAMP(unsigned)

static inline long wrap(int at, int size) {
    long place = at;
    if (place < 0) place += size;
    if (place >= size) place -= size;
    return place;
}

static unsigned long digest(cells out, unsigned long sum) {
    for (int y = 0; y < ROWS; y++)
        for (int x = 0; x <= LONGEST; x++) sum = sum * 1000003 + out[y][x];
    return sum;
}

#define TRY(number, start)                                                                                             \
    for (volatile int length = 0; length <= LONGEST; length += 1 + length / 9) {                                       \
        cells out = {{0}};                                                                                             \
        struct size size = {global_width = length * (length % 3 + 1) / 2 + 2, length % 5};                             \
        unsigned long sum = loop_##number(start, start + length, length % 3 + 2, &size, out);                          \
        printf("%d, %d from %s: %lx\n", number, length, #start, digest(out, sum));                                     \
    }
