/* { dg-do compile } */
#include "parts/stages.h"

STAGE static void stage(int *o, int y, int n) {
    for (int x = 0; x < n; x++) o[y * n + x] = x;
}

void run(int *o, int n) {
#pragma spar stream
    for (int i = 0; i < 99; i++) {
        stage(o, i, n);
        fwrite(o + i * n, 4, n, stdout);
    }
}
