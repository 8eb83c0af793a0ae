/* What iterations print comes out in their order, and the first one that exits wins.  */
/* { dg-spar-compare threads } */
#include "observe.h"
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    long total = 0;
    int last = 0;
#pragma spar gpu reduce(+: total)
    for (int i = 0; i < 5000; i++) {
        observe_meet(0, 2);
        printf("%d\n", i);
        total += i;
        if (i % 1000 == 1) last = i;
    }
    printf("%ld %d\n", total, last);
#pragma spar gpu
    for (int i = 0; i < 5000; i++) {
        observe_sleep(i == 700 ? 20000 : 0);
        if (i % 701 == 700 || i > 2000) {
            printf("bad value at %d\n", i);
            exit(i % 100 + 1);
        }
    }
}
