/* The earliest iteration that prints and exits does so on the host, with the values that earlier kernels left.  */
/* { dg-spar-compare gpu threads } */
/* { dg-spar-kernels 4 4 } */
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 500 };

static int level[N], steps;

static void report(void) { printf("after %d steps: %d\n", steps, level[0]); }

static int lowered(int value, int place) {
    assert(place >= 0);
    if (value < 10) {
        printf("%d at %d is too low\n", value, place);
        exit(3);
    }
    return value - 10;
}

int main(void) {
    atexit(report);
    for (int i = 0; i < N; i++) level[i] = i % 100 == 77 ? 32 + i / 100 : 100;
    for (;; steps++) {
#pragma spar gpu
        for (int i = 0; i < N; i++) level[i] = lowered(level[i], i);
    }
}
