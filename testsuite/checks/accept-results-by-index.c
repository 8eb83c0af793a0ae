/* { dg-do compile } */
#include "parts/stages.h"

void run(int *o, const int *in, int n) {
#pragma spar stream
    for (int i = 0; i < n; i++) o[i] = process(in[i]);
}
