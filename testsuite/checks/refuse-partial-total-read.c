#include "parts/stages.h"

STAGE void stage(long *, int);

void run(void) {
    long total = 0;
#pragma spar stream reduce(+: total)
    for (int i = 0; i < 9; i++) {
        stage(&total, i);
        /* { dg-error "the sink reads 'total'" .+1 } */
        printf("%ld", total);
    }
}
