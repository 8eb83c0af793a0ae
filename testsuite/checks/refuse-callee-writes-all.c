#include "parts/stages.h"

STAGE static void stage(int *a, int y, int n) {
    /* { dg-error "'a' is changed by the stage 'stage'" .+2 } */
    /* { dg-message "'a' is read here" .+1 } */
    for (int x = 0; x < n; x++) a[x] = a[x] + y;
}

void run(int *a, int n) {
#pragma spar stream
    for (int i = 1; i < 99; i++) stage(a, i, n);
}
