#include "parts/stages.h"

STAGE static void stage(int *a, int k) {
    /* { dg-error "'a' is changed by the stage 'stage'" .+2 } */
    /* { dg-message "'a' is read here" .+1 } */
    a[k] = a[k - 1] + 1;
}

void run(int *a) {
#pragma spar stream
    for (int i = 1; i < 99; i++) stage(a, i);
}
