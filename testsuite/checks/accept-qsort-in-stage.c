/* { dg-do compile } */
#include "parts/stages.h"

static int cmp(const void *a, const void *b) { return *(int *)a - *(int *)b; }

STAGE static void stage(int *a) { qsort(a, 9, 4, cmp); }

void run(void) {
#pragma spar stream
    for (int i = 0; i < 9; i++) {
        int a[9];
        for (int k = 0; k < 9; k++) a[k] = rand();
        stage(a);
        printf("%d", a[0]);
    }
}
