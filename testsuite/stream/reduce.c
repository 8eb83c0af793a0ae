/* The clause reduce. */
/* { dg-spar-compare threads serial } */
#include "parts/uneven.h"
#include <complex.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

/* Updates `total` from `x` in a stage through a pointer, between two stages, by a stage's result, and in the sink. */
#define REDUCE(name, T, clause, start, update)                                                                         \
    __attribute__((spar_stage)) static T next_##name(T total, int x) { return update; }                                \
    __attribute__((spar_stage)) static void add_##name(T *total, int x) { *total = next_##name(*total, scramble(x)); } \
    static void name(int count) {                                                                                      \
        T total = start;                                                                                               \
        _Pragma(clause) for (int i = 0; i < count; i++) {                                                              \
            add_##name(&total, i);                                                                                     \
            int x = scramble(i + 1);                                                                                   \
            total = update;                                                                                            \
            total = next_##name(total, i);                                                                             \
            x = scramble(x);                                                                                           \
            total = update;                                                                                            \
        }                                                                                                              \
        printf(#name " %.3Lf\n", (long double)total);                                                                  \
    }

#define REDUCTIONS(X)                                                                                                  \
    X(sum, long, "spar stream reduce(+: total)", 5, total + x)                                                         \
    X(short_sum, unsigned short, "spar stream reduce(+: total)", 5, total + x * 99)                                    \
    X(real_sum, double, "spar stream reduce(+: total)", -0.0, total + x / 4.0)                                         \
    X(complex_sum, double complex, "spar stream reduce(+: total)", 2, total + CMPLX(x, 1))                             \
    X(product, unsigned, "spar stream reduce(*: total)", 3, (x | 1) * total)                                           \
    X(real_product, float, "spar stream reduce(*: total)", 3, (x % 16 ? 1 : 2) * total)                                \
    X(least, int, "spar stream reduce(min: total)", 900, x - 50 < total ? x - 50 : total)                              \
    X(greatest, double, "spar stream reduce(max: total)", -9999, x - 2000 > total ? x - 2000 : total)                  \
    X(common, unsigned, "spar stream reduce(&: total)", 0xfff0, ~(1u << x % 11) & total)                               \
    X(any_bit, unsigned char, "spar stream reduce(|: total)", 128, total | 1 << x % 5)                                 \
    X(parity, long, "spar stream reduce(^: total)", 77, total ^ x)                                                     \
    X(all, int, "spar stream reduce(&&: total)", 5, x != 370 && total)                                                 \
    X(any, bool, "spar stream reduce(||: total)", false, total || x == 370)

REDUCTIONS(REDUCE)

static long global_bins[4];

__attribute__((spar_stage)) static void bin(long *bins, int count, int x) { bins[scramble(x) % count]++; }
__attribute__((spar_stage)) static void raise_to(int peaks[2][3], int x) {
    if (peaks[x % 2][x % 3] < x) peaks[x % 2][x % 3] = x;
}

static void arrays(int count) {
    long fixed[5] = {100}, variable[count], *heap = calloc(count + 1, sizeof *heap);
    int peaks[2][3] = {{0, 1000}};
    for (int k = 0; k < count; k++) variable[k] = k;
#pragma spar stream reduce(+ : fixed, variable, heap[count], global_bins) reduce(max : peaks)
    for (int i = 0; i < 200; i++) {
        if (i == 150) break;
        bin(fixed, 5, i), bin(variable, count, i), bin(heap, count, i), bin(global_bins, 4, i);
        raise_to(peaks, i);
    }
    for (int k = 0; k < count; k++)
        printf("%ld %ld %ld %ld %d\n", fixed[k % 5], variable[k], heap[k + 1], global_bins[k % 4], peaks[k % 2][k % 3]);
    free(heap);
}

struct set {
    int count, *members;
};

__attribute__((spar_stage)) static void insert(struct set *set, int x) {
    set->members = realloc(set->members, (set->count + 1) * sizeof x);
    set->members[set->count++] = scramble(x);
}

static void unite(struct set *into, struct set *from) {
    into->members = realloc(into->members, (into->count + from->count + 1) * sizeof(int));
    for (int k = 0; k < from->count; k++) into->members[into->count++] = from->members[k];
    free(from->members);
}

static void show(struct set set) {
    long sum = 0;
    for (int k = 0; k < set.count; k++) sum += set.members[k];
    printf("%d %ld\n", set.count, sum);
    free(set.members);
}

static void merged(void) {
    struct set set = {0}, pair[2] = {{0}};
    insert(&set, 1);
#pragma spar stream reduce(unite : set, pair[2])
    for (int i = 0; i < 100; i++) insert(&set, i), insert(&pair[i % 2], i);
    show(set), show(pair[0]), show(pair[1]);
}

/* The way out sees the whole total. */
static long leave_early(int stop) {
    long total = 0;
#pragma spar stream reduce(+ : total)
    for (int i = 0; i < 100; i++) {
        if (i % 10 == 0) total += 1000;
        if (i == stop) return total * 2;
        add_sum(&total, i);
    }
    return total;
}

int main(void) {
#define RUN(name, ...) name(count);
    for (int count = 0; count < 100; count = count * 8 + 1) {
        REDUCTIONS(RUN)
    }
    arrays(1);
    arrays(7);
    merged();
    printf("%ld %ld\n", leave_early(50), leave_early(-1));
}
