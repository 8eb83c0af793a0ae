/* Large copies are zeroed by their workers and merged in pairs, in memory that earlier runs have used. */
/* { dg-spar-compare threads } */
#include "observe.h"
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

enum { BINS = 20000 };

struct marks {
    int last_run;
};

__attribute__((spar_stage)) static void note(int item, long *counts, double *least, int *any) {
    observe_busy(0, 200);
    for (int i = 0; i < 500; i++) {
        int bin = (item * 131 + i * 37) % BINS;
        counts[bin] += i;
        if (item - i < least[bin]) least[bin] = item - i;
        if (i == 7) any[bin] = any[bin] || item % 2;
    }
}

__attribute__((spar_stage)) static void mark(struct marks *marks, int run) {
    observe_busy(0, 200);
    assert(marks->last_run == 0 || marks->last_run == run);
    marks->last_run = run;
}

int main(void) {
    static double least[BINS];
    static int any[BINS];
    long *counts = calloc(BINS, sizeof *counts);
    assert(counts);
    for (int run = 1; run <= 4; run++) {
#pragma spar stream workers(8) reduce(+ : counts[BINS]) reduce(min : least) reduce(|| : any)
        for (int item = 0; item < 100; item++) note(item + 50 * run, counts, least, any);
        unsigned long digest = 0;
        for (int bin = 0; bin < BINS; bin++) digest = digest * 31 + counts[bin] + 3 * (long)least[bin] + any[bin];
        printf("%lu\n", digest);
    }
    for (int run = 1; run <= 4; run++) {
        struct marks marks = {0};
#pragma spar stream scratch(marks)
        for (int item = 0; item < 40; item++) mark(&marks, run);
    }
    free(counts);
}
