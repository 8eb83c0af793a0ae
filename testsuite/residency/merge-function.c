/* The function of a `reduce` clause runs on the host, and sees what kernels have written.  */
/* { dg-spar-compare gpu } */
#include <stdio.h>

enum { N = 3000 };

static int score[N];

/* A place from 1, or 0 for none.  */
static void keep_better(int *into, int *from) {
    if (*from && (!*into || score[*from - 1] > score[*into - 1])) *into = *from;
}

int main(void) {
    for (int round = 1; round < 6; round++) {
        int best = 0;
#pragma spar gpu
        for (int i = 0; i < N; i++) score[i] += (i * 7919 + round) % (1000 * round + 7);
#pragma spar gpu reduce(keep_better : best)
        for (int i = 0; i < N; i++) keep_better(&best, &(int){i + 1});
        printf("%d\n", best);
    }
}
