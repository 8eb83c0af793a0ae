#include "parts/stages.h"

static int n;

static int cmp(const void *a, const void *b) {
    /* { dg-error "'n' is changed by the stage 'stage'" .+1 } */
    n++;
    return *(int *)a - *(int *)b;
}

STAGE static void stage(int *a) { qsort(a, 9, 4, cmp); }

void run(void) {
#pragma spar stream
    for (int i = 0; i < 9; i++) {
        int a[9] = {0};
        stage(a);
        printf("%d", a[0]);
    }
}
