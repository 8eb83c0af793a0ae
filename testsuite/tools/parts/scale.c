/* Usage: scale ITEMS RUNS.  Each item runs a marked loop on 1,000 floats, so many times. */
#include <stdio.h>
#include <stdlib.h>

__attribute__((spar_stage)) static float scale(int item, int runs) {
    float values[1000];
    for (int i = 0; i < 1000; i++) values[i] = item;
    for (int run = 0; run < runs; run++) {
#pragma spar gpu
        for (int i = 0; i < 1000; i++) values[i] += 1;
    }
    float sum = 0;
    for (int i = 0; i < 1000; i++) sum += values[i];
    return sum;
}

int main(int argc, char **argv) {
    if (argc != 3) return 2;
    int items = atoi(argv[1]), runs = atoi(argv[2]);
    double sum = 0;
#pragma spar stream
    for (int i = 0; i < items; i++) sum += scale(i, runs);
    printf("%.0f\n", sum);
}
