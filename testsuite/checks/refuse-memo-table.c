#include "parts/stages.h"

static int m[99];

STAGE static int stage(int i) {
    if (i < 2) return i;
    /* { dg-error "'m' is changed by the stage 'stage'" .+2 } */
    /* { dg-message "'m' is read here" .+1 } */
    if (!m[i]) m[i] = stage(i - 1) + stage(i - 2);
    return m[i];
}

void run(void) {
#pragma spar stream
    for (int i = 0; i < 99; i++) printf("%d", stage(i));
}
