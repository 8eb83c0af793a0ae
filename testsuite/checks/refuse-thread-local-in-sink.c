#include "parts/stages.h"

static _Thread_local int n;

void run(void) {
#pragma spar stream
    /* { dg-error "the thread-local 'n' is used by the sink" .+1 } */
    for (int i = 0; i < 9; i++) n += process(i);
}
