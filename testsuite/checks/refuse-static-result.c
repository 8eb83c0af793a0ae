#include "parts/stages.h"

STAGE static const char *stage(int i) {
    static char b[20];
    /* { dg-error "'b' is changed by the stage 'stage'" .+1 } */
    sprintf(b, "%d", i);
    return b;
}

void run(void) {
#pragma spar stream
    /* { dg-message "'b' is read here" .+1 } */
    for (int i = 0; i < 99; i++) puts(stage(i));
}
