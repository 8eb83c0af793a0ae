/* { dg-do compile } */
#include "parts/stages.h"

STAGE void stage(char *, size_t);

void run(char *d, size_t n) {
#pragma spar stream
    for (size_t o = 0; o < n; o += 4096) {
        size_t m = n - o < 4096 ? n - o : 4096;
        stage(d + o, m);
        fwrite(d + o, 1, m, stdout);
    }
}
