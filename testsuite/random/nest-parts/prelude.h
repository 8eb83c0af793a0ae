/* What every program of nests.py starts with.  An array ends, or starts, where a page that cannot be touched does. */
#include <assert.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { PAGE = 65536 };

static uint64_t state;

static unsigned next_number(void) {
    state = state * 6364136223846793005u + 1442695040888963407u;
    return state >> 33;
}

static __attribute__((noinline)) void *fenced(size_t bytes) {
    size_t inside = (bytes + PAGE - 1) / PAGE * PAGE;
    char *start = mmap(NULL, inside + 2 * PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED || mprotect(start + PAGE, inside, PROT_READ | PROT_WRITE)) abort();
    return start + PAGE + (next_number() % 4 ? inside - bytes : 0);
}

#define DEFINE_ARRAYS(type)                                                                                            \
    static __attribute__((noinline)) type *new_##type(size_t count) {                                                  \
        type *made = fenced(count * sizeof *made);                                                                     \
        for (size_t i = 0; i < count; i++) {                                                                           \
            unsigned number = next_number();                                                                           \
            made[i] = (type)0.5 == 0.5 ? (type)(((int)(number % 2001) - 1000) / 97.0)                                  \
                                       : (type)(number % 3 ? number % 17 : number * 2654435761ul);                     \
        }                                                                                                              \
        return made;                                                                                                   \
    }                                                                                                                  \
    static __attribute__((noinline)) type **rows_of_##type(type *all, size_t rows, size_t columns) {                   \
        type **table = fenced(rows * sizeof *table);                                                                   \
        for (size_t i = 0; i < rows; i++) table[i] = all + (rows - 1 - i) * columns;                                   \
        return table;                                                                                                  \
    }                                                                                                                  \
    static __attribute__((noinline)) void show_##type(const type *array, size_t count) {                               \
        uint64_t digest = 0;                                                                                           \
        for (size_t i = 0; i < count; i++) {                                                                           \
            uint64_t bits = 0;                                                                                         \
            if (array[i] == array[i]) memcpy(&bits, &array[i], sizeof *array);                                         \
            digest = (digest ^ digest >> 31) * 1099511628211u + bits;                                                  \
        }                                                                                                              \
        printf(" %lx", (unsigned long)digest);                                                                         \
    }

typedef _Bool truth;

DEFINE_ARRAYS(float)
DEFINE_ARRAYS(double)
DEFINE_ARRAYS(truth)
DEFINE_ARRAYS(int8_t)
DEFINE_ARRAYS(uint8_t)
DEFINE_ARRAYS(int16_t)
DEFINE_ARRAYS(uint16_t)
DEFINE_ARRAYS(int32_t)
DEFINE_ARRAYS(uint32_t)
DEFINE_ARRAYS(int64_t)
DEFINE_ARRAYS(uint64_t)

static inline int to_integer(double x) { return x > -1e6 && x < 1e6 ? (int)x : 7; }

static inline int quotient(int x, int y) { return y > 0 ? x / y : y; }

static inline uint32_t rotated(uint32_t x, int bits) { return x << bits | x >> (32 - bits); }
