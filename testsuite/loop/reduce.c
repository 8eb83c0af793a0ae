/* Every operator, over scalars, arrays, pointers and globals, starting from the values before the loop.  */
/* { dg-spar-compare gpu threads serial } */
#include <limits.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef SMALL
enum { N = 1003 };
#else
enum { N = 100003 };
#endif

static long total = 7;
static unsigned short counts[300];

static void add_to(long *sum, int x) { *sum += x; }

static void scalars(long n, const int *v) {
    long sum = 100, through_pointer = 1;
    unsigned product = 3, any = 256, all = ~0u, odd = 5;
    int low = 500, high = INT_MIN, truth = 5, untouched = 5;
    signed char narrow = 1;
    bool found = false;
    double half = 0.5, least = NAN;
    float zero = -0.0f;
#pragma spar gpu reduce(+ : sum, narrow, half, zero, total, through_pointer) reduce(* : product) reduce(| : any) reduce(& : all) reduce(^ : odd) reduce(min : low, least) reduce(max : high) reduce(&& : truth, untouched) \
                                                                                                    reduce(|| : found)
    for (long i = 0; i < n; i++) {
        sum += v[i];
        if (v[i] > 10) sum--;
        narrow += v[i];
        half += v[i] / 4.0;
        zero += -0.0f;
        total -= i;
        add_to(&through_pointer, v[i]);
        product *= v[i] | 1;
        any |= v[i] & 0x11;
        all &= v[i] | 0xf0;
        odd ^= v[i];
        if (v[i] < low) low = v[i];
        least = fmin(least, v[i]);
        high = v[i] > high ? v[i] : high;
        truth = truth && v[i] != 4000;
        if (v[i] < 0) untouched = untouched && v[i];
        found = found || v[i] == 77;
    }
    printf("%ld %d %a %a %ld %ld %u %u %u %u\n", sum, narrow, half, zero, total, through_pointer, product, any, all,
           odd);
    printf("%d %a %d %d %d %d\n", low, least, high, truth, untouched, found);
}

static void arrays(long n, const int *v, int bin_count, long *bins) {
    int few[2][2] = {{1, 2}, {3, 4}}, largest[50] = {9000, 1};
    double varying[bin_count];
    for (int i = 0; i < bin_count; i++) varying[i] = i;
#pragma spar gpu reduce(+ : few, bins[bin_count], counts, varying) reduce(max : largest[50])
    for (long i = 0; i < n; i++) {
        few[i % 2][v[i] % 2] += 2;
        bins[v[i] % bin_count]++;
        counts[v[i] % 300]++;
        varying[v[i] % bin_count] += 0.25;
        if (v[i] > largest[i % 50]) largest[i % 50] = v[i];
    }
    for (int i = 0; i < 300; i += 7)
        printf("%d %ld %d %g %d\n", few[i % 2][i / 2 % 2], bins[i % bin_count], counts[i], varying[i % bin_count],
               largest[i % 50]);
}

struct best {
    bool is_set;
    int value;
    long index;
};

static void keep_first_best(struct best *into, struct best *from) {
    if (from->is_set && (!into->is_set || from->value > into->value)) *into = *from;
}

static void by_function(int rows, int columns, const int *v) {
    struct best best = {0};
    int cells = 0;
#pragma spar gpu collapse(2) reduce(keep_first_best : best) reduce(+ : cells)
    for (int y = 0; y < rows; y++)
        for (int x = 0; x < columns; x++) {
            keep_first_best(&best, &(struct best){true, v[y * columns + x] % 1000, y * columns + x});
            cells++;
        }
    printf("%d %ld %d\n", best.value, best.index, cells);
}

static void in_three_levels(int n) {
    unsigned long sum = 0;
#pragma spar gpu collapse(3) reduce(+ : sum)
    for (int z = 0; z < n; z++)
        for (long y = 70; y > 0; y -= 2)
            for (unsigned char x = 0; x < 9; x++) sum += z * 10000 + y * 100 + x;
    printf("%lu\n", sum);
}

int main(void) {
    static int v[N];
    long *bins = calloc(37, sizeof *bins);
    for (int i = 0; i < N; i++) v[i] = (int)(i * 7919L % 9973) + 3;
    for (long n = 0; n <= N; n = n * 317 + 1) {
        scalars(n, v);
        arrays(n, v, 37, bins);
    }
    scalars(N, v);
    arrays(N, v, 37, bins);
    by_function(1, 3, v);
    by_function(N / 301, 301, v);
    in_three_levels(0);
    in_three_levels(41);
    free(bins);
}
