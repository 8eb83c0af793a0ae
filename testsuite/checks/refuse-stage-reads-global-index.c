#include "parts/stages.h"

static int cur;

STAGE static int stage(void) { return cur; }

void run(void) {
#pragma spar stream
    /* { dg-error "'cur' is read by the stage 'stage'" .+2 } */
    /* { dg-message "'cur' is written here" .+1 } */
    for (cur = 0; cur < 9; cur++) printf("%d", stage());
}
