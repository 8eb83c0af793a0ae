/* Values of every kind of type cross the cuts, as locals, survivors and state. */
/* { dg-spar-compare threads serial } */
#include "parts/uneven.h"
#include <complex.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef int vector __attribute__((vector_size(16)));
typedef int wide_vector __attribute__((vector_size(64)));
typedef int aligned_int __attribute__((aligned(256)));
enum colour { RED, GREEN, BLUE };

struct large {
    long values[100];
};
struct bits {
    signed small : 3;
    unsigned long wide : 40;
    bool flag : 1;
};
struct __attribute__((packed)) packed {
    char tag;
    long value;
};
union either {
    float real;
    unsigned word;
};
struct empty {};

/* `make` computes a T from `i`, and `number` a long from the T called `x`. */
#define CHECK(name, T, make, number)                                                                                   \
    static T make_##name(int i) { return make; }                                                                       \
    static long number_##name(T x) { return number; }                                                                  \
    __attribute__((spar_stage)) static T step_##name(T x) { return make_##name(scramble(number_##name(x) & 255)); }    \
    static T check_##name(T constant, int stop) {                                                                      \
        T survivor = constant, carried = constant, last = constant;                                                    \
        _Pragma("spar stream") for (int i = 0; i < 30; i++) {                                                          \
            T own = make_##name(i);                                                                                    \
            survivor = own;                                                                                            \
            carried = make_##name((number_##name(carried) + i) & 63);                                                  \
            survivor = step_##name(survivor);                                                                          \
            T result = step_##name(carried);                                                                           \
            printf("%ld %ld %ld %ld %ld\n", number_##name(own), number_##name(result), number_##name(carried),         \
                   number_##name(last), number_##name(constant));                                                      \
            last = survivor;                                                                                           \
            if (i == stop) break;                                                                                      \
            if (i == -stop) return result;                                                                             \
        }                                                                                                              \
        printf(#name " %ld %ld\n", number_##name(survivor), number_##name(carried));                                   \
        return last;                                                                                                   \
    }

#define TYPES(X)                                                                                                       \
    X(boolean, bool, i % 3, x)                                                                                         \
    X(byte, signed char, i - 100, x)                                                                                   \
    X(colour, enum colour, i % 3, x)                                                                                   \
    X(huge, __int128, (__int128)i << 70, x >> 68)                                                                      \
    X(extended, long double, i / 4.0L, x * 8)                                                                          \
    X(pair, double complex, CMPLX(i, -2 * i), creal(x) - cimag(x))                                                     \
    X(vector, vector, ((vector){i, 1, 2, 3} * 2), x[0] + x[3])                                                         \
    X(large, struct large, ((struct large){{i, [99] = i}}), x.values[0] + x.values[99])                                \
    X(bits, struct bits, ((struct bits){i % 4, i, i & 1}), x.small + (long)x.wide + x.flag)                            \
    X(packed, struct packed, ((struct packed){'a', i}), x.tag + x.value)                                               \
    X(either, union either, (union either){.real = i}, x.word >> 16)                                                   \
    X(empty, struct empty, ((void)i, (struct empty){}), sizeof x)

TYPES(CHECK)

__attribute__((spar_stage)) static int misalignment(const void *address, int alignment) {
    return (uintptr_t)address % alignment;
}

static void alignment(void) {
    static _Alignas(4096) char page[10];
#pragma spar stream private(page)
    for (int i = 0; i < 30; i++) {
        char odd = i;
        _Alignas(128) char line[3] = {odd};
        aligned_int number = i;
        wide_vector lanes = {i};
        page[0] = 1;
        int off = misalignment(line, 128) + misalignment(&number, 256) + misalignment(page, 4096);
        lanes += 1;
        printf("%d %d %d %d\n", off, line[0], number, lanes[0] + lanes[15]);
    }
}

static void parts_of_values(void) {
    double complex total = 0;
    vector lanes = {0};
#pragma spar stream
    for (int i = 0; i < 30; i++) {
        float complex z;
        vector own = {0};
        __real__ z = i;
        own[i % 4] = i;
        __real__ total += i;
        __imag__ z = scramble(i);
        own[1] = scramble(i + 1);
        lanes[i % 4] += own[1] + own[2];
        printf("%g %g %g\n", crealf(z), cimagf(z), creal(total));
    }
    printf("%g %d %d\n", creal(total), lanes[0], lanes[3]);
}

static atomic_int calls;

__attribute__((spar_stage)) static int counted(int x) {
    calls++;
    return x;
}

static void qualified(void) {
    volatile int limit = 30, total = 0;
    _Atomic long both = 0;
#pragma spar stream
    for (volatile int i = 0; i < limit; i++) {
        volatile int own = i;
        const int fixed = own * 2;
        _Atomic int atomic = fixed;
        int *restrict alias = &(int){fixed};
        both += 2;
        own = counted(own);
        both--;
        total += own + fixed + atomic + *alias;
    }
    printf("%d %ld %d\n", total, both, calls);
}

int main(void) {
#define RUN(name, ...) printf("%ld\n", number_##name(check_##name(make_##name(5), stop)));
    for (int stop = -20; stop <= 40; stop += 30) {
        TYPES(RUN)
    }
    alignment();
    parts_of_values();
    qualified();
}
