#include "parts/stages.h"

void run(int *a, int *b) {
#pragma spar stream
    for (int y = 1; y < 10; y++) {
        int *t = a;
        a = b;
        b = t;
        /* { dg-error "'a' is changed by the stage 'fill'" .+1 } */
        fill(a, 20);
        /* { dg-message "'a' is read here" .+1 } */
        printf("%d", a[0]);
    }
}
