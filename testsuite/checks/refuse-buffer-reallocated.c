#include "parts/stages.h"

void run(void) {
    char *p = 0;
    int n;
#pragma spar stream
    while (scanf("%d", &n) == 1) {
        p = realloc(p, n);
        /* { dg-message "'p' is written here" .+1 } */
        fread(p, 1, n, stdin);
        /* { dg-error "'p' is refilled by the source" .+1 } */
        printf("%d", measure(p));
    }
}
