/* A stream and a marked loop, in C89 that calls what _FORTIFY_SOURCE replaces. */
#define _POSIX_C_SOURCE 200112L
#include "tally.h"

#include <spar.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#ifndef WINDOW
#define WINDOW 16
#endif

struct line {
    char text[32];
};

SPAR_STAGE static void spell(struct line *line, int number, int fatal) {
    /* An exit that did not wait its turn would lose this slow item. */
    struct timespec pause = {0, 50000000};
    if (number == fatal - 1) nanosleep(&pause, NULL);
    if (number == fatal) exit(3);
    sprintf(line->text + strlen(line->text), "%d", number * number);
}

unsigned long tally(int count, int fatal) {
    unsigned long hash = 0;
    int i;
    SPAR_STREAM_WITH(window(WINDOW))
    for (i = 0; i < count; i++) {
        struct line line;
        memset(&line, 0, sizeof line);
        strcpy(line.text, "square ");
        spell(&line, i, fatal);
        hash = hash * 31 + strlen(line.text);
        printf("%d: %s\n", i, line.text);
    }
    return hash;
}

long sum_of_cubes(int count) {
    long *cubes = malloc(count * sizeof *cubes), sum = 0;
    int i;
    if (!cubes) return -1;
    SPAR_GPU
    for (i = 0; i < count; i++) cubes[i] = (long)i * i * i;
#ifdef _OPENMP
#pragma omp parallel for reduction(+ : sum)
#endif
    for (i = 0; i < count; i++) sum += cubes[i];
    free(cubes);
    return sum;
}
