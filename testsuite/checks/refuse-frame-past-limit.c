#include "parts/stages.h"

void run(void) {
#pragma spar stream
    for (int i = 0; i < 9; i++) {
        /* { dg-error "with 'b', an item's variables take more than the limit of 256 MiB" .+1 } */
        char b[300 << 20];
        capitalise(b);
    }
}
