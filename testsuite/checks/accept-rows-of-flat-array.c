/* { dg-do compile } */
#include "parts/stages.h"

void run(int *a, int w, int h) {
#pragma spar stream
    for (int y = 0; y < h; y++) {
        fill(a + y * w, w);
        printf("%d", add_up(&a[y * w], w));
    }
}
