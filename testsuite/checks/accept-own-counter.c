/* { dg-do compile } */
#include "parts/stages.h"

void run(int *a) {
    int n = 0, x;
#pragma spar stream
    while (scanf("%d", &x) == 1) {
        int *p = &a[n++];
        *p = x;
        fill(p, 1);
        printf("%d", *p);
    }
}
