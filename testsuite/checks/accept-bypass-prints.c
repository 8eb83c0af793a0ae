/* { dg-do compile } */
#include "parts/stages.h"

void run(void) {
#pragma spar stream
    for (int i = 0; i < 9; i++) {
        if (i & 1) {
            puts("skip");
            continue;
        }
        printf("%d", process(i));
    }
}
