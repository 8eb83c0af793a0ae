#include "parts/stages.h"

void run(char *a, char *b) {
    char *p = a, *q = b, *t;
#pragma spar stream
    for (int i = 0; i < 9; i++) {
        t = p;
        p = q;
        q = t;
        /* { dg-message "'b' is written here" .+1 } */
        fgets(p, 9, stdin);
        /* { dg-error "'b' is refilled by the source" .+2 } */
        /* { dg-error "'a' is refilled by the source" .+1 } */
        printf("%d", measure(p));
    }
}
