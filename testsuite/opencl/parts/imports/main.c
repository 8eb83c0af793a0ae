#include <stdio.h>
#include <stdlib.h>

#include "vectors.h"

enum { N = 100 };

int main(void) {
    struct vector *all = calloc(N, sizeof *all);
    float *terms = malloc(N * sizeof *terms), *sums = calloc(N, sizeof *sums);
    for (int i = 0; i < N; i++) terms[i] = all[i].x = i / 3.0f;
#pragma spar gpu
    for (int i = 0; i < N; i++) {
        float own[2] = {1, 0};
        add_to(own + 1, terms, i);
        add_to(sums + i, own, 2);
        all[i] = turned(all[i], i % 5);
    }
    calls = 4;
#pragma spar gpu
    for (int i = 0; i < N; i++) sums[i] += counted(i);
    printf("%a %a %a\n", sums[N - 1], all[N - 1].x, all[N - 2].y);
}
