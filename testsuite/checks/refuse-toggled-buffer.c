#include "parts/stages.h"

int a[2][20];

void run(void) {
    int k = 0;
#pragma spar stream
    for (int y = 1; y < 10; y++) {
        k = 1 - k;
        /* { dg-error "'a' is changed by the stage 'fill'" .+1 } */
        fill(a[k], 20);
        /* { dg-message "'a' is read here" .+1 } */
        printf("%d", a[k][0]);
    }
}
