#include "parts/stages.h"

STAGE static void stage(int i) {
    /* { dg-error "'stdout' is changed by the stage 'stage'" .+1 } */
    printf("%d", i);
}

void run(void) {
#pragma spar stream
    for (int i = 0; i < 9; i++) stage(i);
}
