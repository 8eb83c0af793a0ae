/* { dg-do compile } */
#include "parts/stages.h"

static struct {
    int in;
    char *out;
} J[9];

STAGE static void stage(int k) {
    J[k].out = malloc(9);
    sprintf(J[k].out, "%d", J[k].in);
}

void run(void) {
#pragma spar stream
    for (int k = 0; k < 9; k++) {
        stage(k);
        puts(J[k].out);
        free(J[k].out);
    }
}
