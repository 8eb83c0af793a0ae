#include "parts/stages.h"

void run(int n) {
    int i = 0;
    /* { dg-error "a jump enters an annotated loop from outside" .+1 } */
    if (n) goto inside;
#pragma spar stream
    for (; i < 9; i++) {
    inside:
        printf("%d", process(i));
    }
}
