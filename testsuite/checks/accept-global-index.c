/* { dg-do compile } */
#include "parts/stages.h"

static int cur;

void run(void) {
#pragma spar stream
    for (cur = 0; cur < 9; cur++) printf("%d %d", process(cur), cur);
}
