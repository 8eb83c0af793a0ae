#include "parts/stages.h"

STAGE static int stage(int i) {
    if (i > 99) {
        /* { dg-error "'stdout' is changed by the stage 'stage'" .+1 } */
        printf("bad\n");
        exit(1);
    }
    return i;
}

void run(void) {
#pragma spar stream
    /* { dg-message "'stdout' is written here" .+1 } */
    for (int i = 0; i < 9; i++) printf("%d", stage(i));
}
