#include "parts/stages.h"

int a[2][20];

void run(void) {
#pragma spar stream
    for (int y = 1; y < 10; y++) {
        /* { dg-error "'a' is changed by the stage 'fill'" .+1 } */
        fill(a[y % 2], 20);
        /* { dg-message "'a' is read here" .+1 } */
        printf("%d", a[y % 2][0]);
    }
}
