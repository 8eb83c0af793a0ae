/* Each worker of a stream keeps its item's data on the device within a stage, and hands it on whole.  */
/* { dg-spar-compare gpu } */
/* { dg-spar-kernels 240 240 } */
#include <stdio.h>
#include <stdlib.h>

enum { N = 200000, ITEMS = 40 };

static unsigned char table[256];

static void scramble(unsigned char *bytes, int round) {
#pragma spar gpu
    for (int i = round; i < N; i += 2) bytes[i] = table[bytes[i]] + i;
}

__attribute__((spar_stage)) static void scramble_often(unsigned char *bytes) {
    for (int round = 0; round < 5; round++) scramble(bytes, round);
}

int main(void) {
    for (int i = 0; i < 256; i++) table[i] = i * 37 + 11;
#pragma spar stream
    for (int item = 0; item < ITEMS; item++) {
        unsigned char *bytes = calloc(N, 1);
        bytes[item] = item;
        scramble_often(bytes);
        long sum = 0;
#pragma spar gpu reduce(+ : sum)
        for (int i = 0; i < N; i++) sum += bytes[i] * (i % 13);
        printf("%ld %d\n", sum, bytes[item]);
        free(bytes);
    }
}
