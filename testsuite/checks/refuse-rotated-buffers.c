#include "parts/stages.h"

void run(void) {
    char a[9], b[9], c[9], *p = a, *q = b, *r = c;
/* { dg-bogus "add 'private.b.'" .+2 } */
/* { dg-bogus "add 'private.c.'" .+1 } */
#pragma spar stream
    for (int i = 0; i < 9; i++) {
        char *t = p;
        p = q;
        q = r;
        r = t;
        /* { dg-message "'b' is written here" .+1 } */
        fgets(p, 9, stdin);
        /* { dg-error "'b' is refilled by the source" .+2 } */
        /* { dg-error "'c' is refilled by the source" .+1 } */
        printf("%d", measure(p));
    }
}
