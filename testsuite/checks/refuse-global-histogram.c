#include "parts/stages.h"

int h[256];

STAGE static void stage(int i) {
    /* { dg-error "'h' is changed by the stage 'stage'" .+2 } */
    /* { dg-message "'h' is read here" .+1 } */
    h[i & 255]++;
}

void run(void) {
#pragma spar stream
    for (int i = 0; i < 999; i++) stage(i);
}
