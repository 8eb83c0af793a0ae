/* { dg-do compile } */
#include "parts/stages.h"

static char A[999];
static size_t u;

static char *take(size_t n) {
    u += n;
    return A + u - n;
}

void run(void) {
#pragma spar stream
    for (int i = 0; i < 9; i++) {
        char *p = take(9);
        sprintf(p, "%d", i);
        capitalise(p);
        puts(p);
    }
}
