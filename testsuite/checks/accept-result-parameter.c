/* { dg-do compile } */
#include "parts/stages.h"

STAGE void stage(int, int *);

void run(void) {
#pragma spar stream
    for (int i = 0; i < 9; i++) {
        int r;
        stage(i, &r);
        printf("%d", r);
    }
}
