/* { dg-do compile } */
#include "parts/stages.h"

void run(int h, int w, int a[h][w]) {
#pragma spar stream
    for (int y = 0; y < h; y++) {
        fill(a[y], w);
        printf("%d", a[y][0]);
    }
}
