/* Stages that the pragma names, stages in inner loops, and what callees find in globals. */
/* { dg-spar-compare threads mpi serial } */
#include "observe.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static long total;

static int scale(int n) {
    observe_remote();
    if (observe_rank_count() == 1) observe_meet(0, 2);
    return n * 3;
}

static void add(int n) { total += n; }

static int tabulate(int n) {
    static int table[64];
    for (int i = 0; i < 64; i++) table[i] = n * i % 61;
    observe_sleep(200);
    return table[table[n % 64]];
}

struct engine {
    int factor, cells[8];
};

static struct engine *engine_new(int factor) {
    struct engine *engine = calloc(1, sizeof *engine);
    engine->factor = factor;
    return engine;
}

static int drive(struct engine *engine, int n) {
    for (int i = 0; i < 8; i++) engine->cells[i] = n * engine->factor + i;
    observe_sleep(200);
    return engine->cells[n % 8];
}

static void accumulate(long *into, int n) { *into += n * n; }

static int checked(int n, FILE *log) {
    observe_sleep(200);
    if (n == 33) {
        printf("%ld, at byte %ld\n", total, ftell(log));
        total = 0;
        exit(3);
    }
    return n;
}

int main(void) {
#pragma spar stream stage(scale)
    for (int i = 0; i < 30; i++)
        for (int k = 0; k < i % 4 + 1; k++) printf("%d\n", scale(i + k));

#pragma spar stream stage(add) reduce(+: total)
    for (int i = 0; i < 99; i++) add(i);
    printf("%ld\n", total);

#pragma spar stream stage(tabulate) scratch(tabulate::table)
    for (int i = 0; i < 50; i++) printf("%d\n", tabulate(i));

    int factor = 7;
    struct engine *engine = engine_new(factor);
#pragma spar stream stage(drive) scratch(engine = engine_new(factor): free)
    for (int i = 0; i < 50; i++) printf("%d\n", drive(engine, i));
    free(engine);

    struct {
        long even, odd;
    } sums = {5, 6};
#pragma spar stream stage(accumulate) reduce(+: sums.even)
    for (int i = 0; i < 50; i++) {
        accumulate(&sums.even, i);
        sums.odd = sums.odd * 3 % 1001 + i;
    }
    printf("%ld %ld\n", sums.even, sums.odd);

    FILE *log = tmpfile();
#pragma spar stream stage(checked)
    for (int i = 0; i < 99; i++) {
        total += checked(i, log);
        fprintf(log, "%ld\n", total);
    }
}
