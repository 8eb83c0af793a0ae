#include "parts/stages.h"

STAGE static int stage(int i) {
    /* { dg-error "'rand' keeps state between calls" .+1 } */
    return i + rand();
}

void run(void) {
#pragma spar stream
    for (int i = 0; i < 9; i++) printf("%d", stage(i));
}
