#include "parts/stages.h"

static char *next_item(void) {
    static char b[4][9];
    static int k;
    k = (k + 1) & 3;
    return b[k];
}

void run(void) {
#pragma spar stream
    for (int i = 0; i < 9; i++) {
        char *p = next_item();
        /* { dg-message "'b' is written here" .+1 } */
        fgets(p, 9, stdin);
        /* { dg-error "'b' is refilled by the source" .+1 } */
        printf("%d", measure(p));
    }
}
