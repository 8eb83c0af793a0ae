/* Arguments that are the same array, or overlapping parts of one, share a buffer.  */
/* { dg-spar-compare gpu } */
/* { dg-spar-kernels 4 4 } */
#include <stdio.h>

enum { N = 100 };

__attribute__((noinline)) static void combine(int *a, int *b, const int *c) {
#pragma spar gpu
    for (int i = 0; i < N; i++) {
        a[3 * i] += 1;
        b[3 * i] *= 3;
        a[3 * i] += c[3 * i];
    }
}

int main(void) {
    static int v[9 * N];
    for (int i = 0; i < 9 * N; i++) v[i] = i;
    combine(v, v + 3 * N, v + 6 * N);
    combine(v, v, v);
    combine(v + 1, v + 2, v + 2);
    combine(v, v + 4 * N + 1, v + 2 * N + 2); /* the last bridges the other two */
    for (int i = 0; i < 9 * N; i++) printf("%d\n", v[i]);
}
