/* A distributed run that conflicts goes in order on rank 0, with the data that the ranks had.  */
/* { dg-spar-compare mpi } */
/* { dg-output {the loop runs in order, because} } */
#include <stdio.h>

enum { N = 30000 };

static void slope(int n, const unsigned *in, unsigned *out) {
#pragma spar gpu distribute
    for (int i = 0; i < n; i++) out[i] = in[i + 1] - 3 * in[i];
}

int main(void) {
    static unsigned a[N + 2], b[N + 2];
    unsigned hash = 0;
    for (int i = 0; i < N + 2; i++) a[i] = i * i;
    slope(N, a, b);
    slope(N, b, b + 1);
    slope(N, b, a);
    for (int i = 0; i < N + 2; i++) hash = hash * 31 + a[i] + b[i];
    printf("%u\n", hash);
}
