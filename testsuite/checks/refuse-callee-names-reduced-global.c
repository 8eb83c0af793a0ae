#include "parts/stages.h"

static long total;

STAGE static void stage(int i) {
    /* { dg-error "'total' is changed by the stage 'stage'" .+2 } */
    /* { dg-error "this reaches the original 'total'" .+1 } */
    total += i;
}

void run(void) {
#pragma spar stream reduce(+: total)
    for (int i = 0; i < 9; i++) stage(i);
}
