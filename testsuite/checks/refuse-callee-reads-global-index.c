#include "parts/stages.h"

static int cur;

static void o(int x) { printf("%d %d", cur, x); }

void run(void) {
#pragma spar stream
    /* { dg-error "'cur' is read by the sink" .+2 } */
    /* { dg-message "'cur' is written here" .+1 } */
    for (cur = 0; cur < 9; cur++) o(process(cur));
}
