#include "parts/stages.h"

void run(int *a, int n) {
    STAGE void inc(int *);
#pragma spar stream
    for (int i = 0; i < n; i++) {
        int *p = &a[i];
        /* { dg-error "'a' is changed by the stage 'inc'" .+1 } */
        inc(p);
        /* { dg-message "'a' is read here" .+1 } */
        for (int x = i; x < n; x++) a[x]++;
    }
}
