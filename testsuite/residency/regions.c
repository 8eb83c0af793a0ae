/* Ranges that grow, merge and are written in part, in a seeded random order, with the host reading and writing between.  */
/* { dg-spar-compare gpu } */
#include <stdio.h>
#include <stdlib.h>

enum { N = 400000 };

static unsigned char bytes[N];

static void fill(int n, unsigned char *to, int value) {
#pragma spar gpu
    for (int i = 0; i < n; i++) to[i] = value + i;
}

static void mark_some(int n, unsigned char *to, int value) {
#pragma spar gpu
    for (int i = 0; i < n; i++)
        if (i % 3 == 0) to[i] = value;
}

static void add(int n, unsigned char *to, const unsigned char *from) {
#pragma spar gpu
    for (int i = 0; i < n; i++) to[i] += from[i];
}

int main(void) {
    unsigned hash = 0;
    for (int step = 0; step < 1500; step++) {
        int n = 1 + rand() % (step % 50 ? 3000 : N / 3), area = step % 200 < 100 ? N : 20000 + n;
        int at = rand() % (area - n), other = rand() % (N - n);
        switch (rand() % 8) {
        case 0: fill(n, bytes + at, step); break;
        case 1: mark_some(n, bytes + at, step); break;
        case 2:
        case 3:
            if (abs(at - other) >= n) add(n, bytes + at, bytes + other);
            break;
        case 4: bytes[at] = step; break;
        case 5: hash = hash * 31 + bytes[at]; break;
        case 6:
            for (int i = 0; i < n; i += 2) bytes[at + i]++;
            break;
        default:
            for (int i = 0; i < n; i++) hash = hash * 31 + bytes[at + i];
        }
    }
    for (int i = 0; i < N; i++) hash = hash * 31 + bytes[i];
    printf("%u\n", hash);
}
