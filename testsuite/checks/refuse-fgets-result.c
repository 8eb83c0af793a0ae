#include "parts/stages.h"

void run(void) {
    char b[100], *p;
/* { dg-message "add 'private.b.'" .+1 } */
#pragma spar stream
    /* { dg-message "'b' is written here" .+1 } */
    while ((p = fgets(b, 100, stdin))) {
        /* { dg-error "'b' is refilled by the source" .+1 } */
        printf("%d", measure(p));
    }
}
