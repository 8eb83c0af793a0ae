/* { dg-do compile } */
#include "parts/stages.h"

void run(void) {
    int a, b;
#pragma spar stream
    while (scanf("%d %d", &a, &b) == 2) printf("%d %d", process(a), b);
}
