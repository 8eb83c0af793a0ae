#include "parts/stages.h"

void run(void) {
/* { dg-error "this stream calls no stage in its body" .+1 } */
#pragma spar stream
    for (int i = 0; i < 9; i++) printf("%d", i);
}
