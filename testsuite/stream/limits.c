/* The clauses unordered, workers and window. */
/* { dg-spar-compare threads serial } */
#include "parts/uneven.h"
#include <stdatomic.h>
#include <stdio.h>

#define SPARE 2

struct settings {
    struct {
        unsigned char threads;
    } pool;
    long depth;
};

__attribute__((spar_stage)) static int crowd(int slot, int count, int x) {
    observe_meet(slot, count);
    observe_busy(slot, 100);
    return x;
}

static void workers(const struct settings *settings) {
    long sum = 0;
#pragma spar stream workers(settings->pool.threads * 2 - SPARE)
    for (int i = 0; i < 60; i++) sum += crowd(0, 6, i);
#pragma spar stream workers(1)
    for (int i = 0; i < 60; i++) sum += crowd(1, 1, i);
#pragma spar stream workers(settings->depth % 3)
    for (int i = 0; i < 60; i++) sum += crowd(2, 4, i);
    observe_expect(observe_peak(0) == 6 && observe_peak(1) == 1 && observe_peak(2) == 4, "workers() sets the threads");
    printf("%ld\n", sum);
}

static void window(int depth) {
    atomic_int started = 0;
    int most = 0, limit = depth;
#pragma spar stream window(depth)
    for (int i = 0; i < 100; i++) {
        started++;
        depth = 1000; /* the clause is evaluated once */
        int x = scramble(i);
        if (started - i > most) most = started - i;
        printf("%d\n", x);
    }
    observe_expect(most <= limit, "no more items are under way than the window allows");
}

static atomic_int finished;

/* The first item ends only when a later one has passed the sink. */
__attribute__((spar_stage)) static int first_is_last(int x) {
    for (int tries = 0; x == 0 && observe_parallel() && !finished && tries < 10000; tries++) observe_sleep(1000);
    return x;
}

__attribute__((spar_stage("serial"))) static void tally(long *total, int x) {
    observe_busy(3, 20);
    *total += x;
}

static void unordered(void) {
    int first = -1, x, seen[100] = {0};
    long total = 0;
#pragma spar stream unordered
    for (int i = 0; i < 100; i++) {
        x = first_is_last(i);
        if (x % 10 == 9) continue;
        tally(&total, x);
        if (first < 0) first = x;
        seen[x] += i;
        finished++;
    }
    observe_expect(first > 0, "a later item overtakes the first");
    observe_expect(observe_peak(3) == 1, "a serial stage still runs alone");
    for (int i = 0; i < 100; i++) printf("%d ", seen[i]);
    printf("%ld %d\n", total, x);
}

static int unordered_search(int wanted) {
    int i;
#pragma spar stream unordered
    for (i = 0; i < 1000; i++)
        if (scramble(i) % 50 == wanted) break;
    return i;
}

int main(void) {
    workers(&(struct settings){{4}, 9});
    for (int depth = 1; depth < 20; depth *= 3) window(depth);
    unordered();
    for (int wanted = 0; wanted < 50; wanted += 7) printf("%d\n", unordered_search(wanted));
}
