#include "parts/stages.h"

STAGE int stage(int *, int);

void run(void) {
    int space[9];
#pragma spar stream scratch(space)
    for (int i = 0; i < 9; i++) {
        int r = stage(space, i);
        /* { dg-error "'space' is a worker's 'scratch'" .+1 } */
        printf("%d %d", r, space[0]);
    }
}
