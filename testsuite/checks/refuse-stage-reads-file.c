#include "parts/stages.h"

STAGE static int stage(FILE *f) {
    /* { dg-error "'f' is changed by the stage 'stage'" .+1 } */
    return getc(f);
}

void run(FILE *f) {
#pragma spar stream
    for (int i = 0; i < 9; i++) printf("%d", stage(f));
}
