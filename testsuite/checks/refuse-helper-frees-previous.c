#include "parts/stages.h"

static char *next_item(void) {
    static char *p;
    free(p);
    p = malloc(9);
    return fgets(p, 9, stdin);
}

void run(void) {
    char *p;
#pragma spar stream
    /* { dg-error "'p' is refilled by the source" .+1 } */
    while ((p = next_item())) printf("%d", measure(p));
}
