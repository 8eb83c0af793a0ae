#include "parts/stages.h"

void run(void) {
    char b[40], *p = b;
/* { dg-bogus "add 'private.b.'" .+1 } */
#pragma spar stream
    for (int i = 0; i < 9; i++) {
        p += 10;
        if (p == b + 40) p = b;
        /* { dg-message "'b' is written here" .+1 } */
        fgets(p, 9, stdin);
        /* { dg-error "'b' is refilled by the source" .+1 } */
        printf("%d", measure(p));
    }
}
