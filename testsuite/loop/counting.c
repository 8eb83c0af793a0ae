/* Every index type, direction, step and test; empty ranges; the index's value after the loop.  */
/* { dg-spar-compare gpu threads serial } */
#include <limits.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

enum { N = 300 };
enum colour { RED, GREEN, BLUE, COLOURS };
static long cell[N];
static int global_index;

static void show(const char *what, long index) {
    unsigned long hash = 0;
    for (int i = 0; i < N; i++) hash = hash * 31 + cell[i], cell[i] = -1;
    printf("%s %ld %lu\n", what, index, hash);
}

#define TRY(type, first, test, step, place)                                                                            \
    do {                                                                                                               \
        type i;                                                                                                        \
        _Pragma("spar gpu") for (i = first; test; step) out[place] = (long)i;                                          \
        show(#type " " #test " " #step, (long)i);                                                                      \
    } while (0)

static void ranges(long *out, int n) {
    const int stride = 7;
    TRY(int, 0, i < n, i++, i);
    TRY(int, n, 0 <= i, i -= 3, i);
    TRY(int, -n, i + 4 <= 0, i = 4 + i, -i);
    TRY(int, -3, i < (size_t)n, ++i, i + 3);
    TRY(int, INT_MIN, i < INT_MAX - (1 << 28), i += 1 << 28, (i >> 28) + 8);
    TRY(unsigned, n, i, i--, i - 1);
    TRY(unsigned, UINT_MAX - n, i < UINT_MAX, i++, UINT_MAX - i);
    TRY(size_t, n - 1, (long)i >= 0, i--, i);
    TRY(unsigned char, 250, i != (unsigned char)n, i++, i);
    TRY(signed char, -100, i < n / 2, i += stride, i + 100);
    TRY(short, n, i > -50, i -= 2, i + 50);
    TRY(long, (1L << 40) - n, i <= 1L << 40, i++, (1L << 40) - i);
    TRY(uint64_t, UINT64_MAX, i > UINT64_MAX - n, i -= 5, UINT64_MAX - i);
    TRY(enum colour, RED, i < COLOURS, i++, i);
}

int main(void) {
    for (int n = 0; n < 240; n = n * 6 + 1) ranges(cell, n);
#pragma spar gpu
    for (global_index = 5; global_index < 90; global_index += 2) cell[global_index] = global_index;
    show("global", global_index);
}
