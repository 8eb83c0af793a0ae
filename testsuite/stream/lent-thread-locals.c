/* A thread-local that the stream only reads has the caller's value in every part. */
/* { dg-spar-compare threads } */
#include "observe.h"
#include <spar.h>
#include <stdio.h>

static _Thread_local int level;

SPAR_STAGE static int scale(int n) {
    observe_meet(0, 2);
    return n * level;
}

int main(void) {
    for (level = 3; level < 6; level++) {
#pragma spar stream
        for (int i = 0; i < 50; i++) printf("%d\n", scale(i) + level);
    }
}
