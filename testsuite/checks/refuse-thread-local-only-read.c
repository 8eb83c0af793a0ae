#include "parts/stages.h"

_Thread_local int level;

STAGE static int stage(int i) {
    /* { dg-error "the thread-local 'level' is only read by the stage 'stage', whose workers each have their own" .+1 } */
    return i * level;
}

void run(void) {
    level = 3;
#pragma spar stream
    for (int i = 0; i < 9; i++) printf("%d", stage(i));
}
