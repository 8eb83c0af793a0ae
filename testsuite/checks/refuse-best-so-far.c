#include "parts/stages.h"

void run(void) {
    int best = 0;
    STAGE int stage(int, int);
#pragma spar stream
    for (int i = 0; i < 9; i++) {
        /* { dg-message "'best' is read here" .+1 } */
        int r = stage(i, best);
        /* { dg-error "'best' is written by the sink" .+1 } */
        if (r > best) best = r;
    }
}
