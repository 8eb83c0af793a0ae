#include "parts/stages.h"

STAGE static void stage(int *h, const char *s) {
    /* { dg-error "'h' is changed by the stage 'stage'" .+2 } */
    /* { dg-message "'h' is read here" .+1 } */
    for (; *s; s++) h[*s & 255]++;
}

void run(char **v) {
    int h[256] = {0};
#pragma spar stream
    for (int i = 0; i < 999; i++) stage(h, v[i]);
    printf("%d", h[0]);
}
