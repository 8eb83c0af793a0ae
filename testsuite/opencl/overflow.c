/* The overflow built-ins, with operands and results of mixed types, and sincos.  */
/* { dg-spar-compare gpu } */
#define _GNU_SOURCE
#include <limits.h>
#include <math.h>
#include <stdio.h>

static const long edges[] = {0,       1,       -1,       2,        127,      -128,     65535,
                             INT_MAX, INT_MIN, UINT_MAX, 1L << 32, LONG_MAX, LONG_MIN, -3037000500};
enum { N = sizeof edges / sizeof *edges };

#define MIX(operation, A, B, R)                                                                                        \
    {                                                                                                                  \
        R result;                                                                                                      \
        hash = hash * 3 + __builtin_##operation##_overflow((A)edges[i], (B)edges[j], &result);                         \
        hash = hash * 31 + result;                                                                                     \
    }
#define ALL(A, B, R) MIX(add, A, B, R) MIX(sub, A, B, R) MIX(mul, A, B, R)

int main(void) {
    static unsigned long out[N][N];
#pragma spar gpu collapse(2)
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++) {
            unsigned long hash = 0;
            ALL(int, int, int);
            ALL(unsigned, unsigned, unsigned);
            ALL(long, long, long);
            ALL(unsigned long, unsigned long, unsigned long);
            ALL(long, unsigned long, long);
            ALL(unsigned long, int, unsigned long);
            ALL(long, long, signed char);
            ALL(int, unsigned, unsigned short);
            double sine, cosine;
            sincos(i + j, &sine, &cosine);
            out[i][j] = hash + lround(100 * sine) + lround(10000 * cosine);
        }
    for (int i = 0; i < N * N; i++) printf("%lx\n", out[i / N][i % N]);
}
