#include "parts/stages.h"

static int n;

static int a(int x) { return x; }

static int b(int x) {
    /* { dg-error "'n' is changed by the stage 'stage'" .+1 } */
    return n++;
}

static int (*t[])(int) = {a, b};

STAGE static int stage(int i) { return t[i & 1](i); }

void run(void) {
#pragma spar stream
    for (int i = 0; i < 9; i++) printf("%d", stage(i));
}
