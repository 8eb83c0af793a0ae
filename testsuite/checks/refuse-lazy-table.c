#include "parts/stages.h"

static int t[9], init;

STAGE static int stage(int i) {
    /* { dg-message "'init' is read here" .+1 } */
    if (!init) {
        /* { dg-error "'init' is changed by the stage 'stage'" .+1 } */
        init = 1;
        /* { dg-error "'t' is changed by the stage 'stage'" .+1 } */
        t[0] = 1;
    }
    return t[i];
}

void run(void) {
#pragma spar stream
    for (int i = 0; i < 9; i++) printf("%d", stage(i));
}
