#include "parts/stages.h"

void run(void) {
    char b[9];
#pragma spar stream
    while (fgets(b, 9, stdin)) {
        static char *p;
        free(p);
        p = strdup(b);
        /* { dg-error "'p' is refilled by the source" .+1 } */
        printf("%d", measure(p));
    }
}
