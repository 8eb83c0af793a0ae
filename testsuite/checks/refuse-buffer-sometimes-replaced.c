#include "parts/stages.h"

void run(void) {
    char *p = malloc(9);
    int n;
#pragma spar stream
    while (scanf("%d", &n) == 1) {
        if (n > 9) p = malloc(n);
        /* { dg-message "'p' is written here" .+1 } */
        fgets(p, n, stdin);
        /* { dg-error "'p' is refilled by the source" .+1 } */
        printf("%d", measure(p));
    }
}
