/* A callee that names a reduced global gets the iteration's copy. */
/* { dg-spar-compare threads gpu } */
#include <stdio.h>

static int total = 7;

static void add(int x) { total += x; }

int main(void) {
#pragma spar gpu reduce(+ : total)
    for (int i = 0; i < 50000; i++) add(i % 100), total++;
    printf("%d\n", total);
}
