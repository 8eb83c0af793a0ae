/* { dg-do compile } */
#include "parts/stages.h"

STAGE static void stage(int *a, int x, int n) {
    for (int y = 0; y < n; y++) a[y * n + x] = 1;
}

void run(int *a, int n) {
#pragma spar stream
    for (int i = 0; i < n; i++) stage(a, i, n);
}
