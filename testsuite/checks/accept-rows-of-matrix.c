/* { dg-do compile } */
#include "parts/stages.h"

int a[10][20];

void run(void) {
#pragma spar stream
    for (int y = 0; y < 10; y++) {
        fill(a[y], 20);
        printf("%d", a[y][3]);
    }
}
