/* { dg-do compile } */
#include "parts/stages.h"

STAGE static void stage(int *p) { ++*p; }

void run(int *h, const int *k) {
#pragma spar stream
    for (int i = 0; i < 999; i++) stage(&h[k[i]]);
}
