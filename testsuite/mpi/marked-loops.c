/* Marked loops run on the rank that runs their stage, and data that rank 0's device holds travels up to date. */
/* { dg-spar-compare mpi mpi,gpu } */
#include "parts/common.h"

enum { SIZE = 3000 };

SPAR_STAGE_WITH("gpu")
static void blend(int n, const int table[n], int seed, int out[n]) {
    observe_remote();
    for (int i = 0; i < n; i++) out[i] = table[i] * seed % 1013 + out[i];
}

SPAR_STAGE static long total(int n, const int values[n]) {
    observe_remote();
    long sum = 0;
#pragma spar gpu reduce(+ : sum)
    for (int i = 0; i < n; i++) sum += values[i];
    return sum;
}

int main(void) {
    int table[SIZE] = {0};
    for (int run = 1; run <= 3; run++) {
#pragma spar gpu
        for (int i = 0; i < SIZE; i++) table[i] += i * run;
#pragma spar stream
        for (int i = 0; i < 12; i++) {
            int out[SIZE] = {i};
            blend(SIZE, table, i, out);
            long sum = total(SIZE, out);
            printf("%ld %d %d\n", sum, out[0], out[SIZE - 1]);
        }
    }
}
