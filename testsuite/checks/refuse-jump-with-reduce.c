#include "parts/stages.h"

STAGE int stage(long *, int);

long run(void) {
    long total = 0;
#pragma spar stream reduce(+: total)
    for (int i = 0; i < 9; i++) {
        /* { dg-error "the sink may jump out of the loop" .+1 } */
        if (stage(&total, i)) break;
    }
    return total;
}
