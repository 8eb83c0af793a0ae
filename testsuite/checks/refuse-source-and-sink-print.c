#include "parts/stages.h"

void run(void) {
#pragma spar stream
    for (int i = 0; i < 9; i++) {
        /* { dg-error "'stdout' is changed by both the source and the sink" .+1 } */
        printf("a");
        /* { dg-message "'stdout' is written here" .+1 } */
        printf("%d", process(i));
    }
}
