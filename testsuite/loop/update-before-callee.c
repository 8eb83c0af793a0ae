/* A function in another file finds the update that its iteration has just made. */
/* { dg-spar-compare threads } */
/* { dg-additional-sources "parts/triple.c" } */
#include <stdio.h>

enum { N = 5000 };

void triple(unsigned *place);

static unsigned totals[N];
static struct { unsigned *total; } nodes[N];

int main(void) {
    for (int i = 0; i < N; i++) nodes[i].total = &totals[i * 7 % N];
#pragma spar gpu
    for (int i = 0; i < N; i++) {
        *nodes[i].total += i;
        triple(nodes[i].total);
    }
    unsigned digest = 0;
    for (int i = 0; i < N; i++) digest = digest * 31 + totals[i];
    printf("%u\n", digest);
    return 0;
}
