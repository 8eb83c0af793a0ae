#include "parts/stages.h"

void run(void) {
#pragma spar stream
    for (int i = 0; i < 9; i++) /* { dg-error "the stage 'process' is called in an inner loop" .+1 } */
        for (int k = 0; k < i; k++) printf("%d", process(k));
}
