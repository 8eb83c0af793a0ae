/* { dg-do compile } */
#include "parts/stages.h"

STAGE static void stage(int *a, int y) { a[y] = 1; }

void run(int *a) {
#pragma spar stream
    for (int i = 1; i < 99; i++) {
        stage(a, i);
        printf("%d", a[i] + a[i - 1]);
    }
}
