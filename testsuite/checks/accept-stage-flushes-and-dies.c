/* { dg-do compile } */
#include "parts/stages.h"

static void die(const char *m) {
    fflush(stdout);
    fprintf(stderr, "%s", m);
    exit(1);
}

STAGE static int stage(int i) {
    if (i > 99) die("x");
    return i;
}

void run(void) {
#pragma spar stream
    for (int i = 0; i < 9; i++) printf("%d", stage(i));
}
