#include "parts/stages.h"

int h[256];

STAGE static void stage(int *p) {
    /* { dg-error "'h' is changed by the stage 'stage'" .+2 } */
    /* { dg-message "'h' is read here" .+1 } */
    ++*p;
}

void run(const int *k) {
#pragma spar stream
    for (int i = 0; i < 999; i++) stage(&h[k[i] & 255]);
}
