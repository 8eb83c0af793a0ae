/* { dg-do compile } */
#include "parts/stages.h"

void run(int *a, int n) {
#pragma spar stream
    for (int i = 1; i < n; i++) a[i] = a[i - 1] + process(i);
}
