#include "parts/stages.h"

STAGE void step(const int *, int *);
int a[10][20];

void run(void) {
#pragma spar stream
    /* { dg-error "'a' is changed by the stage 'step'" .+1 } */
    for (int y = 1; y < 10; y++) step(a[y - 1], a[y]);
}
