/* { dg-do compile } */
#include "parts/stages.h"

void run(int n) {
    int done = 0;
#pragma spar stream
    for (int i = 0; i < n; i++) {
        int y = process(i);
        if (++done % 100 == 0) fprintf(stderr, "%d\r", done);
        printf("%d\n", y);
    }
}
