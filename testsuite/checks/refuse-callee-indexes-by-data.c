#include "parts/stages.h"

STAGE static void stage(int *h, int k) {
    /* { dg-error "'h' is changed by the stage 'stage'" .+2 } */
    /* { dg-message "'h' is read here" .+1 } */
    h[k]++;
}

void run(int *h, const int *k) {
#pragma spar stream
    for (int i = 0; i < 99; i++) stage(h, k[i]);
}
