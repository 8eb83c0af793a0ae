/* Runs a loop for as many milliseconds as its argument says, and checks each result.  */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { N = 1 << 14 };

static unsigned cells[N][8];

static double milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1e3 + now.tv_nsec / 1e6;
}

static unsigned stirred(unsigned value, int rounds) {
    for (int k = 0; k < rounds; k++) value = (value ^ value >> 7) * 2654435761u;
    return value;
}

int main(int argc, char **argv) {
    int rounds = atoi(argv[argc - 1]), wrong = 0;
    double end = milliseconds() + atof(argv[1]);
    unsigned steps = 0;
    do {
        unsigned sum = 0;
#pragma spar gpu reduce(+: sum)
        for (int i = 0; i < N; i++)
            for (int j = 0; j < 8; j++) {
                cells[i][j] += (stirred(i + j, rounds) != 12345) + i;
                sum += i + j;
            }
        wrong += sum != 8u * N * (N - 1) / 2 + 28 * N;
        steps++;
    } while (milliseconds() < end);
    for (int i = 0; i < N; i++) wrong += cells[i][i % 8] != steps * (i + 1);
    printf("%d wrong\n", wrong);
}
