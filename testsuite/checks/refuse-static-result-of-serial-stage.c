#include "parts/stages.h"

SERIAL_STAGE static const char *stage(int i) {
    static char b[20];
    /* { dg-message "'b' is written here" .+1 } */
    sprintf(b, "%d", i);
    return b;
}

void run(void) {
#pragma spar stream
    /* { dg-error "'b' is refilled by the stage 'stage'" .+1 } */
    for (int i = 0; i < 99; i++) puts(stage(i));
}
