/* Adjacent loops are fused on the pool only where each iteration needs no other's result.  */
/* { dg-spar-compare threads gpu } */
/* { dg-options "-fspar-report" } */
#include <stdio.h>

enum { N = 100003, SLACK = 40000 };

static long memory[3 * N + SLACK];

__attribute__((noipa)) static long step(int n, long *first, long *second, const long *read, const long *scale) {
    long sum = 0;
#pragma spar gpu
    for (int i = 0; i < n; i++) first[i] = (first[i] * 3 + i) % 1009;
#pragma spar gpu
    for (int i = 0; i < n; i++) second[i] = (second[i] + read[i] * *scale) % 1013;
#pragma spar gpu reduce(+ : sum)
    for (int i = 0; i < n; i++) sum += second[i] * (i % 5);
#pragma spar gpu
    for (int i = 0; i < n; i++) first[i] += second[i];
    return sum;
}

/* A failed check is not made again at once, so each case has its own runs.  */
static void try(int n, long *first, long *second, const long *read, const long *scale) {
    for (int run = 0; run < 70; run++) step(2, memory, memory + 2, memory + 4, memory + 6);
    for (int run = 0; run < 3; run++) printf("%ld ", step(n, first, second, read, scale));
    unsigned long digest = 0;
    for (int i = 0; i < 3 * N + SLACK; i++) digest = digest * 31 + memory[i];
    printf("%lx\n", digest);
}

int main(void) {
    static const long two = 2;
    long *first = memory + SLACK / 2, *second = memory + 2 * N;
    try(N, first, second, first, &two);
    try(N, first, second, first + SLACK / 2, &two);
    try(N, first, second, first - SLACK / 2, &two);
    try(N, first, second, first + 1, &two);
    try(N, first, second, first, first + N - 1);
    try(N, first, first + SLACK / 2, memory + 2 * N, &two);
    try(1, first, second, first, &two);
    try(0, first, second, first, &two);
}
