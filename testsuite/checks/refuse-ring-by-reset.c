#include "parts/stages.h"

void run(void) {
    char b[4][9];
    int k = 0;
/* { dg-message "add 'private.b.'" .+1 } */
#pragma spar stream
    for (int i = 0; i < 9; i++) {
        if (++k == 4) k = 0;
        /* { dg-message "'b' is written here" .+1 } */
        fgets(b[k], 9, stdin);
        /* { dg-error "'b' is refilled by the source" .+1 } */
        printf("%d", measure(b[k]));
    }
}
