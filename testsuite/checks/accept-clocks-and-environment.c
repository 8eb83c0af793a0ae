/* { dg-do compile } */
#include "parts/stages.h"

STAGE static double stage(int i) {
    struct timespec t;
    clock_gettime(0, &t);
    usleep(1);
    return t.tv_sec + lgamma(i) + (getenv("A") != 0);
}

void run(void) {
#pragma spar stream
    for (int i = 0; i < 9; i++) printf("%f %ld", stage(i), clock());
}
