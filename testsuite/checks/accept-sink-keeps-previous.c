/* { dg-do compile } */
#include "parts/stages.h"

STAGE char *make(int);

void run(void) {
    char *prev = 0;
#pragma spar stream
    for (int i = 0; i < 9; i++) {
        char *p = make(i);
        if (!prev || strcmp(p, prev)) puts(p);
        free(prev);
        prev = p;
    }
}
