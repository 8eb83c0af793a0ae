/* { dg-do compile } */
#include "parts/stages.h"

int o[256];

STAGE static void stage(int i) { o[i] = i; }

void run(void) {
#pragma spar stream
    for (int i = 0; i < 99; i++) stage(i);
}
