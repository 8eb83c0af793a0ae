/* What items past a jump have added to atomic counters is taken back, and the items overlap all the same. */
/* { dg-spar-compare threads } */
#include "observe.h"
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

enum { ITEMS = 60, LAST = 9 };

struct totals {
    _Atomic short left;
    atomic_long bytes;
};

static _Atomic int calls;
static _Atomic unsigned char bins[4];
static long plain;

__attribute__((spar_stage)) static int work(int i, struct totals *totals) {
    observe_meet(0, 2);
    observe_sleep(i == LAST ? 40000 : 1000);
    calls++;
    bins[i % 4] += 100;
    totals->left--;
    atomic_fetch_add(&totals->bytes, 1000000000L * i);
    __sync_fetch_and_sub(&plain, i);
    struct totals *own = calloc(1, sizeof *own);
    own->bytes += i;
    int result = own->bytes;
    free(own);
    return result;
}

int main(void) {
    struct totals totals = {ITEMS, 0};
    _Atomic int begun = 0;
#pragma spar stream
    for (int i = 0; i < ITEMS; i++) {
        begun++;
        if (work(i, &totals) == LAST) break;
    }
    printf("%d %d %d %ld %ld\n", begun, calls, totals.left, totals.bytes, plain);
    struct totals *on_heap = calloc(1, sizeof *on_heap);
#pragma spar stream
    for (int i = 0; i < ITEMS; i++)
        if (work(i, on_heap) == LAST) break;
    printf("%d %ld\n", on_heap->left, on_heap->bytes);
    free(on_heap);
    printf("%d %d %d %d\n", bins[0], bins[1], bins[2], bins[3]);
}
