/* { dg-do compile } */
#include "parts/stages.h"

static atomic_int n;

STAGE static int stage(int i) {
    n++;
    return i;
}

void run(void) {
#pragma spar stream
    for (int i = 0; i < 9; i++) printf("%d", stage(i));
}
