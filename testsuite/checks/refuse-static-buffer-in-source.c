#include "parts/stages.h"

static char *next_item(void) {
    static char b[20];
    /* { dg-message "'b' is written here" .+1 } */
    return fgets(b, 20, stdin);
}

void run(void) {
    char *p;
#pragma spar stream
    /* { dg-error "'b' is refilled by the source" .+1 } */
    while ((p = next_item())) printf("%d", measure(p));
}
