/* { dg-do compile } */
#include "parts/stages.h"

STAGE static void stage(float *a, long lo, long hi) {
    for (long j = lo; j < hi; j++) a[j] *= 2;
}

void run(float *a, long n, long b) {
#pragma spar stream
    for (long lo = 0; lo < n; lo += b) stage(a, lo, lo + b < n ? lo + b : n);
}
