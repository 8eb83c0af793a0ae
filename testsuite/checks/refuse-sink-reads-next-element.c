#include "parts/stages.h"

STAGE static void stage(int *a, int y) {
    /* { dg-error "'a' is changed by the stage 'stage'" .+1 } */
    a[y] = 1;
}

void run(int *a) {
#pragma spar stream
    for (int i = 1; i < 99; i++) {
        stage(a, i);
        /* { dg-message "'a' is read here" .+1 } */
        printf("%d", a[i + 1]);
    }
}
