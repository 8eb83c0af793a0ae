/* Updates that commute, and stores to one place, give the sequential result with no clause, and without a word.  */
/* { dg-spar-compare threads gpu } */
/* { dg-set-target-env-var SPAR_WORKERS "3" } */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 200000, BINS = 256, MANY = 50000 };

struct tally {
    int count;
    short low;
    unsigned char flags;
    long high;
};

static unsigned char bytes[N];
static int keys[N];
static long bins[BINS];

static void count(long *into, int key) { into[key] = into[key] + 2; }
static void count_twice(int key) { count(bins, key), count(bins, key / 2); }

static void by_column(int n, int columns, int sums[columns]) {
#pragma spar gpu
    for (int i = 0; i < n; i++) sums[i % columns] -= bytes[i];
}

static void signed_keys(uint16_t *middle) {
#pragma spar gpu extent(middle[-MANY / 2 : MANY])
    for (int i = 0; i < N; i++) middle[keys[i] - MANY / 2] += i;
}

static void add_row(const unsigned char row[1000]) {
#pragma spar gpu
    for (int x = 0; x < 1000; x++) bins[row[x]]++;
}

static uint64_t digest(const void *data, size_t size) {
    uint64_t sum = 0;
    for (size_t i = 0; i < size; i++) sum = sum * 31 + ((const unsigned char *)data)[i];
    return sum;
}

#define SHOW(array) printf(#array " %lx\n", digest(array, sizeof array))

int main(void) {
    for (unsigned i = 0; i < N; i++) bytes[i] = i % 7 * (i % 37), keys[i] = i * 2654435761u % (i % 2 ? MANY : 5);
#pragma spar gpu
    for (int i = 0; i < N; i++) bins[bytes[i]]++;
    SHOW(bins);

    int last = -1;
    long total = 0;
#pragma spar gpu reduce(+ : total)
    for (int i = 0; i < N; i++) {
        count_twice(bytes[i]);
        total += keys[i];
        if (keys[i] == 3) last = i;
    }
    SHOW(bins);
    printf("%d %ld\n", last, total);

#pragma spar gpu
    for (int y = 0; y < N / 1000; y++) add_row(bytes + 1000 * y);
    SHOW(bins);

    int sums[3] = {1, 2, 3};
    by_column(N, 3, sums);
    SHOW(sums);

    static uint16_t wide[MANY];
    signed_keys(wide + MANY / 2);
    SHOW(wide);

    static struct tally tallies[100];
    static unsigned products[10] = {1, 1, 1, 1, 3}, parities[10];
    static _Bool seen[MANY];
#pragma spar gpu collapse(2)
    for (int y = 0; y < N / 100; y++)
        for (int x = 0; x < 100; x++) {
            int i = y * 100 + x;
            struct tally *tally = &tallies[keys[i] % 100];
            short low = i * 77;
            tally->count++;
            if (low < tally->low) tally->low = low;
            tally->flags |= 1 << i % 6;
            tally->high = tally->high > -7L * low ? tally->high : -7L * low;
            products[keys[i] % 10] *= 2 * i + 1;
            parities[keys[i] % 10] ^= i;
            if (!seen[keys[i]]) seen[keys[i]] = 1;
        }
    SHOW(tallies), SHOW(products), SHOW(parities), SHOW(seen);

    /* A work-group counts in its own memory first.  */
    static int groups[20][16];
#pragma spar gpu
    for (int group = 0; group < 20; group++) {
        int local[16] = {0};
#pragma spar gpu
        for (int k = 0; k < 1000; k++) local[bytes[1000 * group + k] % 16]++;
#pragma spar gpu
        for (int k = 0; k < 16; k++) groups[group][k] = local[k];
    }
    SHOW(groups);
}
