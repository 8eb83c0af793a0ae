/* A pointer that a kernel tests, compares, converts or stores has the value that it has on the host.  */
/* { dg-spar-compare gpu } */
/* { dg-spar-kernels 3 } */
#include <stdint.h>
#include <stdio.h>

enum { N = 50 };

__attribute__((noinline)) static void survey(const int *a, const int *b, const int *mask, long *facts,
                                             const int **larger) {
#pragma spar gpu
    for (int i = 0; i < N; i++) {
        larger[i] = a[i] > b[i] ? &a[i] : &b[i];
        facts[i] = (a == b) + 2 * (mask ? mask[i] : -1) + 1000 * (&b[i] - a) + 1000000 * ((uintptr_t)&a[i] % 64);
    }
}

int main(void) {
    static _Alignas(64) int data[3 * N];
    long facts[N];
    const int *larger[N];
    for (int i = 0; i < 3 * N; i++) data[i] = i * 37 % 41;
    for (int round = 0; round < 3; round++) {
        survey(data + 1, data + 1 + round * (N - 1), round == 1 ? NULL : data, facts, larger);
        for (int i = 0; i < N; i++) printf("%ld %td\n", facts[i], larger[i] - data);
    }
}
