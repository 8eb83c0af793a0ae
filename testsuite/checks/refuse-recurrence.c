#include "parts/stages.h"

void run(int *a, int n) {
#pragma spar stream
    /* { dg-error "'a' is written by the sink" .+2 } */
    /* { dg-message "'a' is read here" .+1 } */
    for (int i = 1; i < n; i++) a[i] = process(a[i - 1]);
}
