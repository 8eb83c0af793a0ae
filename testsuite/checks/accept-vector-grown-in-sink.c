/* { dg-do compile } */
#include "parts/stages.h"

void run(void) {
    int *v = 0;
    size_t n = 0, c = 0;
#pragma spar stream
    for (int i = 0; i < 99; i++) {
        int r = process(i);
        if (n == c) {
            c = c * 2 + 1;
            v = realloc(v, c * 4);
            if (!v) abort();
        }
        v[n++] = r;
    }
    free(v);
}
