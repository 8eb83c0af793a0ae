/* Reductions and last values combine across the ranks, in order. */
/* { dg-spar-compare mpi mpi,gpu } */
#include <assert.h>
#include <math.h>
#include <stdio.h>

enum { N = 1000 };

struct best {
    int value, place;
};

static void keep_first_best(struct best *into, struct best *from) {
    if (from->value > into->value) *into = *from;
}

int main(void) {
    static int values[N];
    long sum = 5, bins[7] = {1}, *counts = bins, work[4];
    int low[2] = {50, -1}, last = -1, never = 42, i, always = 0;
    struct best best = {0, -1};
#pragma spar gpu distribute
    for (int k = 0; k < N; k++) values[k] = (int)sqrt(k * 37 % 101 * 100.0);
#pragma spar gpu distribute reduce(+: sum, counts[7]) reduce(min: low) reduce(keep_first_best: best) private(work)
    for (i = 3; i < N; i++) {
        assert(values[i] >= 0);
        work[i % 4] = values[i];
        sum += work[i % 4];
        counts[values[i] % 7]++;
        if (values[i] < low[i % 2]) low[i % 2] = values[i];
        if (values[i] > best.value) best = (struct best){values[i], i};
        if (i < N / 2 && values[i] == 10) last = i;
        if (values[i] < 0) never = i;
        always = values[i];
    }
    printf("%ld %d %d %d %d %d %d %d %d\n", sum, low[0], low[1], best.value, best.place, last, never, i, always);
    for (int k = 0; k < 7; k++) printf("%ld\n", bins[k]);
    for (int count = 0; count < 4; count++) {
#pragma spar gpu distribute reduce(*: sum)
        for (int k = 0; k < count; k++) sum *= 2;
        printf("%ld\n", sum);
    }
}
