#include "parts/stages.h"

static char A[999];
static size_t u;

static char *take(size_t n) {
    /* { dg-error "'u' is changed by the stage 'stage'" .+1 } */
    u += n;
    /* { dg-message "'u' is read here" .+1 } */
    return A + u - n;
}

STAGE static char *stage(int i) {
    char *p = take(9);
    *p = i;
    return p;
}

void run(void) {
#pragma spar stream
    for (int i = 0; i < 9; i++) puts(stage(i));
}
