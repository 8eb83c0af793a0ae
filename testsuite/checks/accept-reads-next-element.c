/* { dg-do compile } */
#include "parts/stages.h"

void run(int *a, int n) {
#pragma spar stream
    for (int i = 0; i < n; i++) a[i] = process(a[i + 1]);
}
