/* { dg-do compile } */
#include "parts/stages.h"

STAGE static void stage(float *a, long lo, long hi) {
    for (; lo < hi; lo++) a[lo] *= 2;
}

void run(float *a, long n) {
#pragma spar stream
    for (long k = 0; k < n; k++) stage(a, k * 100, k * 100 + 100);
}
