/* Marked loops in a stage, in the source and in the sink. */
/* { dg-spar-compare threads serial } */
#include <stdio.h>

enum { SIZE = 3000 };

__attribute__((spar_stage("gpu"))) static void scale(long count, int factor, int values[count]) {
    for (long k = 0; k < count; k++) values[k] *= factor;
}

__attribute__((spar_stage)) static long total(long count, const int values[count]) {
    long squares[SIZE], sum = 0;
#pragma spar gpu
    for (long k = 0; k < count; k++) squares[k] = values[k] * values[k];
    for (long k = 0; k < count; k++) sum += squares[k];
    return sum;
}

int main(void) {
    static int sums[SIZE];
    long check = 0;
#pragma spar stream
    for (int i = 0; i < 40; i++) {
        int values[SIZE];
#pragma spar gpu
        for (int k = 0; k < SIZE; k++) values[k] = i + k;
        scale(SIZE, i, values);
#pragma spar gpu
        for (int k = 0; k < SIZE; k++) values[k] %= 1000;
        long sum = total(SIZE, values);
#pragma spar gpu
        for (int k = 0; k < SIZE; k++) sums[k] += values[k];
        check += sums[i];
        printf("%ld %ld\n", sum, check);
        if (i == 30) break;
    }
    printf("%d %ld\n", sums[SIZE - 1], check);
}
