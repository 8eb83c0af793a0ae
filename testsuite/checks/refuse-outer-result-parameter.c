#include "parts/stages.h"

STAGE void stage(int, int *);

void run(void) {
    int r;
#pragma spar stream
    for (int i = 0; i < 9; i++) {
        /* { dg-error "'r' is changed by the stage 'stage'" .+1 } */
        stage(i, &r);
        /* { dg-message "'r' is read here" .+1 } */
        printf("%d", r);
    }
}
