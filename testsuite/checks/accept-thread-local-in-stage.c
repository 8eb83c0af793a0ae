/* { dg-do compile } */
#include "parts/stages.h"

static _Thread_local char b[99];

STAGE static int stage(int i) { return sprintf(b, "%d", i); }

void run(void) {
#pragma spar stream
    for (int i = 0; i < 9; i++) printf("%d", stage(i));
}
