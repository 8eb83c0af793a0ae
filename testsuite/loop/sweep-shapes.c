/* A sweep comes back to each of its many shapes.  What was found for one holds only while its pointers and loaded values do. */
/* { dg-spar-compare threads } */
#include <stdio.h>

enum { PLANES = 40, LENGTH = 4000 };

static unsigned cells[PLANES + 1][LENGTH], others[PLANES + 1][LENGTH];
int shift;

static void step(unsigned (*to)[LENGTH], unsigned (*from)[LENGTH], const int *distance, int plane) {
#pragma spar gpu
    for (int i = 2; i < LENGTH - plane; i++) {
        unsigned sum = 0;
        for (int k = 0; k < 50; k++) sum = sum * sum + from[plane][i - *distance] + k;
        to[plane][i] += sum + to[plane + 1][i - 2] + to[plane + 1][i - 1] + from[plane + 1][i - 2];
    }
}

int main(void) {
    for (int plane = 0; plane <= PLANES; plane++)
        for (int i = 0; i < LENGTH; i++) others[plane][i] = plane * i;
    for (int sweep = 0; sweep < 8; sweep++) {
        shift = sweep == 2 || sweep == 3 || sweep == 7;
        for (int plane = 0; plane < PLANES; plane++) step(cells, sweep < 3 ? others : cells, &shift, plane);
        unsigned digest = 0;
        for (int plane = 0; plane < PLANES; plane++)
            for (int i = 0; i < LENGTH; i++) digest = digest * 31 + cells[plane][i];
        printf("%u\n", digest);
    }
}
